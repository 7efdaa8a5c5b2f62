import { readdirSync } from 'node:fs';
import { SeededRandom } from '@tiffin/demo';
import { eventually } from '../../support/eventually.ts';
import { cleanUp } from '../up-process.ts';
import { auditedStack } from './audited-stack.ts';
import { covers, dropChecks, fieldsOf, overwrite, uncheckedFields } from './fields.ts';
import { mayCorrupt, specialCases, subjectsOf, wrongValue } from './wrong-values.ts';

const SEED = process.env.TIFFIN_TEST_SEED ?? 1;
const SERVICES = readdirSync('services').filter((name) => readdirSync(`services/${name}`).includes('migrations'));

let stack, history;

beforeAll(async () => {
  stack = await auditedStack();
  history = await (await import('./history.ts')).makeHistory(new SeededRandom(SEED));
  await eventually(async () => expect(await stack.findings()).toEqual([]));
  const recent = 'select day from recent_legs union all select day from recent_lines';
  await eventually(async () => expect(await stack.query('settlement', recent)).toEqual([]));
  for (const service of SERVICES) await dropChecks(stack, service);
});

afterAll(async () => {
  await stack?.close();
  await cleanUp();
});

/** IDs differ from run to run, so cells are put in the order of the names that the history gave their things. */
function inSeededOrder(cells) {
  const { orders, credits, transfers, payouts, shops } = history;
  const ids = [orders, credits, transfers, payouts].flatMap(Object.values).map(({ id }) => id);
  ids.push(...Object.values(shops).flatMap(({ store, customer, couponCode }) => [store.id, customer.id, couponCode]));
  const placeOf = (cell) => ids.findIndex((id) => JSON.stringify(cell.row).includes(id));
  return cells.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/** Says what went unnoticed, if anything did. */
async function corrupt(field, cells) {
  const random = new SeededRandom(SEED, field);
  const special = specialCases(history)[field] ?? {};
  const sorted = inSeededOrder(cells);
  const fitting = sorted.filter(
    ({ row, value }) =>
      (special.to || value !== null) && mayCorrupt(history, field, row) && (special.in?.(row, value) ?? true),
  );
  if (fitting.length === 0) return [`${field}: the history has no value for it`];
  const cell = random.pick(fitting);
  const others = [...new Set(sorted.map(({ value }) => value))].filter((it) => it !== null && it !== cell.value);
  const value = special.to ? special.to(cell.value) : wrongValue(random, field, cell.value, others);

  const { stored, putBack } = await overwrite(stack, cell, value);
  const findings = await stack.findings().finally(putBack);
  const subjects = special.names ?? [cell.row, stored].flatMap((row) => subjectsOf(cell, row));
  if (findings.some(({ subject }) => subjects.includes(subject))) return [];
  const name = Object.keys(history.orders).find((it) => history.orders[it].id === subjects[0]) ?? subjects[0];
  return [
    `${field} of ${name}: ${JSON.stringify(cell.value)} to ${JSON.stringify(value)}, with ${findings.length} findings`,
  ];
}

test.each(SERVICES)(
  'each field that %s stores is named when it is wrong, or listed in docs/limits.md',
  async (service) => {
    const fields = await fieldsOf(stack, service);
    const unchecked = uncheckedFields().filter((listed) => covers(service, listed));
    const isStored = (listed) => [...fields.keys()].some((field) => covers(listed.split('.', 3).join('.'), field));
    const missed = unchecked
      .filter((listed) => !isStored(listed))
      .map((listed) => `${listed} is listed, and not stored`);
    for (const [field, cells] of fields)
      if (!unchecked.some((listed) => covers(listed, field))) missed.push(...(await corrupt(field, cells)));
    expect(missed).toEqual([]);
    expect(await stack.findings()).toEqual([]);
  },
);
