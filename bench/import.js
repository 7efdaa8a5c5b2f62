// Whether settlement's memory grows with the number of balance transactions that one reconciliation imports.
import assert from 'node:assert/strict';
import { rounded } from './measure.js';
import { until, withStack } from './stack.js';
import { memoryOf } from './usage.js';

const SIZES = [10_000, 100_000];
/** One in so many is an adjustment that nothing explains, which needs a match and ends as an exception. The rest are fees. */
const UNEXPLAINED_ONE_IN = 10;
/** The sandbox pays out all but this. The ledger comes to it only if it has booked every transaction, once. */
const BALANCE = 5_000_000;

async function verify({ api, sql }, { transactions, unexplained }) {
  const { accounts } = await api('GET', '/settlement/trial-balance');
  assert.equal(accounts.find(({ account }) => account === 'processor_balance').balance, BALANCE);
  const [counts] = await sql(
    'settlement',
    `select (select count(*)::int from processor_transactions where kind <> 'bank') as transactions,
            (select count(*)::int from exceptions) as unexplained`,
  );
  assert.deepEqual(counts, { transactions, unexplained });
}

async function measure(stack, transactions) {
  const { api, part } = stack;
  async function control(path, form) {
    const body = new URLSearchParams(form);
    const response = await fetch(`${part('sandbox').url}/sandbox/${path}`, { method: 'POST', body });
    assert(response.ok, await response.text());
  }
  // A new stack makes the run of the night before, which would import them too.
  await until(async () => (await api('GET', '/settlement/runs')).items[0]?.state === 'DONE');
  const unexplained = transactions / UNEXPLAINED_ONE_IN;
  await control('adjustments', { amount: -7, count: unexplained });
  await control('adjustments', { amount: 30, reporting_category: 'fee', count: transactions - unexplained });
  await control('balance', { available: BALANCE });

  const samples = [await memoryOf(stack.part('settlement'))];
  const startedAt = performance.now();
  assert(await api('POST', '/settlement/reconciliation'));
  await until(async () => {
    samples.push(await memoryOf(stack.part('settlement')));
    return !(await api('GET', '/settlement/reconciliation')).running;
  });
  const seconds = rounded((performance.now() - startedAt) / 1000);
  await verify(stack, { transactions, unexplained });
  const peak = (name) => Math.max(...samples.map((sample) => sample[name]));
  return { seconds, rssBeforeMb: samples[0].rss, peakRssMb: peak('rss'), peakHeapMb: peak('heap') };
}

export async function measureImport({ cdc }) {
  const figures = {};
  for (const size of SIZES) figures[size] = await withStack({ cdc }, (stack) => measure(stack, size));
  return figures;
}
