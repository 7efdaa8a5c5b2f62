import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { describeWith } from '../support/programs.ts';
import { startOwnStack } from './own-stack.ts';
import { cleanUp, temporaryFolder } from './up-process.ts';

const SEED = process.env.TIFFIN_TEST_SEED ?? '1';
const CHECKS = 'not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance';

/** The stack would post tickets to whatever URL Schemathesis made up. The direct cases cover it. */
const ADD_WEBHOOK = 'POST /api/stores/{id}/webhooks';

/** Schemathesis sends no media type that it has not been told how to write. */
const HOOKS = 'import schemathesis\nschemathesis.serializer.alias("text/csv", "text/plain")\n';

/** Real IDs, with a line of the order and an option on the store's menu. */
async function makeRealIds() {
  const ids = await (await import('../support/real-ids.ts')).makeRealIds();
  const { store, customer, items } = ids.shop;
  const options = [{ id: ids.named.optionId, name: 'Large', price: 500 }];
  await store.put(`/api/stores/${store.id}/menu`, {
    items: items.map((item) => ({ ...item, optionGroups: ['size'] })),
    optionGroups: [{ id: 'size', name: 'Size', min: 0, max: 1, options }],
  });
  const [{ lineId }] = (await customer.get(`/api/orders/${ids.named.orderId}`)).lines;
  return { ...ids, fields: { ...ids.fields, lineId } };
}

let up, token, operations, real;
beforeAll(async () => {
  up = await startOwnStack({ TIFFIN_RATE_LIMIT: '0', TIFFIN_WEBHOOK_ALLOW: '127.0.0.1' });
  token = await (await import('../support/stack.ts')).operator.token;
  operations = await (await import('../support/api-document.ts')).readOperations();
  real = await makeRealIds();
});
afterAll(cleanUp);

async function schemathesis(args, config = '') {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, 'schemathesis.toml'), config);
  writeFileSync(join(cwd, 'hooks.py'), HOOKS);
  const env = { ...process.env, SCHEMATHESIS_HOOKS: join(cwd, 'hooks.py') };
  const command = [
    ['run', `${up.stack.url}/api/openapi.json`, '--header', `Authorization: Bearer ${token}`],
    ['--checks', CHECKS, '--seed', SEED, '--generation-database', 'none', '--max-redirects', '0'],
    ['--suppress-health-check', 'all', '--warnings', 'off', '--no-shrink', '--no-color'],
    // It would wait for the end of a stream. The direct cases cover those.
    operations.filter(({ isStream }) => isStream).flatMap(({ name }) => ['--exclude-name', name]),
    ['--exclude-name', ADD_WEBHOOK],
    args,
  ].flat();
  const { error, output } = await new Promise((resolve) =>
    execFile('schemathesis', command, { cwd, env, maxBuffer: 2 ** 26 }, (failure, stdout, stderr) =>
      resolve({ error: failure, output: stdout + stderr }),
    ),
  );
  if (error) throw new Error(output);
  expect(output).toMatch(/[1-9]\d{2,} generated/);
}

describeWith(['schemathesis'])('Schemathesis finds no 5xx and no answer outside the schema', () => {
  test.concurrent('with real IDs', async () => {
    // Erasing the real consumer would leave the other calls little to work on.
    const chosen = operations.filter(
      ({ method, path, name }) => path.includes('{') && method !== 'DELETE' && name !== ADD_WEBHOOK,
    );
    const config = chosen.map(({ name, path }) => {
      const ids = Object.entries(real.idsFor(path)).map(([parameter, id]) => `"path.${parameter}" = "${String(id)}"`);
      return `[[operations]]\ninclude-name = "${name}"\nparameters = { ${ids.join(', ')} }\n`;
    });
    const names = chosen.flatMap(({ name }) => ['--include-name', name]);
    await schemathesis(['--phases', 'fuzzing', '--max-examples', '15', ...names], config.join('\n'));
  });

  test.concurrent('with IDs of its own', () => schemathesis(['--phases', 'coverage,fuzzing', '--max-examples', '10']));
});

test('NUL bytes, huge numbers, far dates and deep nesting in any input cause no 5xx', async () => {
  const { call } = await import('../support/api-document.ts');
  const { awkwardRequests } = await import('./awkward-requests.ts');
  // Schemathesis has changed the first store's menu and terms.
  const fresh = await makeRealIds();
  const [failures, accepted] = [[], new Set()];
  // Reads first, and changes last, while the order that they name is still as it was made.
  const methods = ['GET', 'POST', 'PATCH', 'PUT', 'DELETE'];
  expect(new Set(operations.map(({ method }) => method))).toEqual(new Set(methods));
  for (const method of methods) {
    for (const operation of operations.filter((candidate) => candidate.method === method)) {
      await pLimit(8).map(awkwardRequests(operation, fresh), async ({ target, ...request }) => {
        const { status } = await call(operation, target, { token, ...request });
        if (status < 300) accepted.add(operation.name);
        if (status >= 500)
          failures.push(`${status} ${method} ${target.slice(0, 200)} ${request.body?.slice(0, 200) ?? ''}`);
      });
    }
  }
  expect(failures).toEqual([]);
  // Were the valid request refused too, the awkward ones would not have reached the handler.
  const ofMenus = operations.map(({ name }) => name).filter((name) => /\/(menu|quotes|stock|coupons)/.test(name));
  expect(ofMenus.filter((name) => !accepted.has(name))).toEqual([]);
});
