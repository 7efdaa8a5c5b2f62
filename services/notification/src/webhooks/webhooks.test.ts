import { randomUUID } from 'node:crypto';
import { kitchenEvents, storeContact, storeMember } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import { Webhook } from 'standardwebhooks';
import { eventually } from '../../../../test/support/eventually.ts';
import { answering, startReceiver } from '../../../../test/support/webhook-receiver.ts';
import service from '../index.ts';

const PATH = '/api/stores/deli/webhooks';
let testbed, till, owner;

beforeEach(async () => {
  testbed = await startTestbed([service], { settings: { TIFFIN_WEBHOOK_ALLOW: '127.0.0.1' } });
  testbed.answer(storeContact, ({ storeId }) => (storeId === 'none' ? null : { name: 'Deli', email: null }));
  testbed.answer(storeMember, ({ subject }) => (subject === 'cook' ? 'staff' : null));
  [till, owner] = [await startReceiver(), testbed.as('store', 'deli')];
});
afterEach(async () => {
  till.stop();
  await testbed.stop();
});

const ticket = (storeId = 'deli') => ({ orderId: randomUUID(), storeId, version: 1, state: 'AWAITING_ACCEPTANCE' });
const offer = (storeId?) => testbed.deliver(kitchenEvents.TicketOffered, ticket(storeId));

/** Without waiting for what follows from it. */
function handOver(data, time = new Date()) {
  const envelope = { specversion: '1.0', id: randomUUID(), source: 'kitchen', type: 'TicketOffered', time };
  const body = JSON.stringify({ ...envelope, subject: data.orderId, data });
  return testbed.replica('notification').inbox.receive([{ topic: 'tiffin.kitchen.events', key: data.orderId, body }]);
}

async function hooked() {
  const webhook = await owner.post(PATH, { url: till.url });
  const path = `${PATH}/${webhook.id}/deliveries`;
  return { ...webhook, path, log: async () => (await owner.get(path)).items };
}

test('a secret is shown to its maker alone, and is stored nowhere but with its webhook', async () => {
  const make = () => owner.post(PATH, { url: till.url }, { 'idempotency-key': 'once' });
  const { secret, ...listed } = await make();
  expect(secret).toMatch(/^whsec_/);
  expect([await make(), (await owner.get(PATH)).items]).toEqual([{ ...listed, secret }, [listed]]);
  till.answer = answering(500);
  await offer();
  const { db } = testbed.replica('notification');
  const rows = await db.all`
    select it::text from kit.idempotency_keys as it union all select it::text from kit.outside_calls as it
    union all select it::text from webhook_deliveries as it`;
  expect(rows).toHaveLength(3);
  expect(JSON.stringify(rows)).not.toMatch(/whsec_|Private words/);
});

test('a bad URL, an unknown store and a sixth webhook are refused', async () => {
  for (const url of ['till', 'ftp://example.com', 'https://a:b@example.com', 'http://10.0.0.1', 'http://localhost'])
    expect((await owner.send('POST', PATH, { url })).body).toMatchObject({ status: 400, errors: [{ field: 'url' }] });
  const stray = await testbed.as('operator').send('POST', '/api/stores/none/webhooks', { url: till.url });
  expect(stray.status).toBe(404);
  const made = await Promise.all(Array.from({ length: 6 }, () => owner.send('POST', PATH, { url: till.url })));
  expect(made.filter(({ status }) => status !== 201)).toMatchObject([{ body: { code: 'too_many_webhooks' } }]);
});

test("staff and other stores can do nothing with a store's webhook, even under their own path", async () => {
  const { id, log } = await hooked();
  await offer();
  const [delivery] = await log();
  const statuses = (who, path) =>
    Promise.all(
      [
        ['GET', `${path}/${id}/deliveries`],
        ['POST', `${path}/${id}/deliveries/${delivery.id}/replay`],
        ['DELETE', `${path}/${id}`],
      ].map(async (request) => (await testbed.as('store', who).send(...request)).status),
    );
  expect(await statuses('cook', PATH)).toEqual([403, 403, 403]);
  expect(await statuses('cafe', '/api/stores/cafe/webhooks')).toEqual([404, 404, 404]);
});

test('a delivery is tried ten times under one ID, given up, replayed, and pruned after a week', async () => {
  const { secret, path, log } = await hooked();
  till.answer = answering(503);
  await offer();
  const failure = { responseStatus: 503, error: 'The receiver answered 503.' };
  expect(await log()).toMatchObject([{ ...failure, state: 'pending', attempts: 1, nextAttemptAt: expect.any(String) }]);
  await testbed.clock.advance('1d');
  const [delivery] = await log();
  expect(delivery).toMatchObject({ ...failure, state: 'failed', attempts: 10, nextAttemptAt: null });

  till.answer = answering(204);
  await owner.post(`${path}/${delivery.id}/replay`);
  await testbed.idle();
  expect(await log()).toMatchObject([{ state: 'delivered', attempts: 11, responseStatus: 204, error: null }]);
  const sent = till.requests.map(({ headers, body }) => [headers['webhook-id'], body]);
  expect(sent).toEqual(Array(11).fill([delivery.id, sent[0][1]]));
  const { body, headers } = till.requests.at(-1);
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: 'ticket.offered' });

  await testbed.clock.advance('7d');
  await testbed.replica('notification').db.run`update kit.prune_clock set ceiling = now()`;
  await testbed.clock.advance('10m');
  expect(await log()).toEqual([]);
});

test('a replay takes the place of a retry, a 410 ends the retries, and so does deleting the webhook', async () => {
  const { id, path, log } = await hooked();
  till.answer = answering(500);
  await offer();
  till.answer = answering(410);
  await owner.post(`${path}/${(await log())[0].id}/replay`);
  await testbed.clock.advance('1h');
  expect(await log()).toMatchObject([{ state: 'failed', attempts: 2, responseStatus: 410 }]);

  till.answer = answering(500);
  await offer();
  await owner.delete(`${PATH}/${id}`);
  const before = till.requests.length;
  await offer();
  await testbed.clock.advance('1h');
  expect(till.requests).toHaveLength(before);
});

test("the log is paged, newest first, and has neither another store's tickets nor history", async () => {
  const { path } = await hooked();
  await offer('cafe');
  await handOver(ticket(), new Date(Date.now() - 3_600_000));
  const tickets = [ticket(), ticket(), ticket()];
  for (const it of tickets) await testbed.deliver(kitchenEvents.TicketOffered, it);
  const first = await owner.get(`${path}?limit=2`);
  const second = await owner.get(`${path}?cursor=${first.next}`);
  expect([...first.items, ...second.items]).toMatchObject(tickets.toReversed().map(({ orderId }) => ({ orderId })));
});

test("a receiver that hangs has one connection, and holds up no other of its store's webhooks", async () => {
  const dead = await startReceiver(() => {});
  try {
    await owner.post(PATH, { url: dead.url });
    await hooked();
    for (let n = 0; n < 3; n++) await handOver(ticket());
    await eventually(() => expect([till.requests.length, dead.requests.length]).toEqual([3, 1]));
  } finally {
    dead.stop();
  }
});

test('a host that is no longer allowed gets nothing', async () => {
  const { log } = await hooked();
  await testbed.replica('notification').stop();
  await testbed.start(service, { settings: { TIFFIN_WEBHOOK_ALLOW: '' } });
  await offer();
  expect([await log(), till.connections]).toMatchObject([[{ error: 'The host has a private address.' }], 0]);
});
