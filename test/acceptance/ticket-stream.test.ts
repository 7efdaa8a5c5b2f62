import { eventually } from '../support/eventually.ts';
import { openShop } from '../support/shop.ts';
import { connectAs, isCdc, isReady, kill, url } from '../support/stack.ts';

async function listen(store, lastEventId) {
  const closing = new AbortController();
  const headers = {
    authorization: `Bearer ${await store.token}`,
    ...(lastEventId && { 'last-event-id': lastEventId }),
  };
  const response = await fetch(`${url}/api/tickets/stream`, { headers, signal: closing.signal });
  expect(response.headers.get('content-type')).toBe('text/event-stream');
  let text = '';
  const sink = new WritableStream({ write: (chunk) => void (text += Buffer.from(chunk).toString()) });
  response.body.pipeTo(sink).catch(() => {});
  const events = () =>
    [...text.matchAll(/^id: (.*)\ndata: (.*)\n\n/gm)].map(([, id, data]) => ({ id, ...JSON.parse(data) }));
  return {
    sees: (expected) =>
      eventually(() => expect(events().map(({ orderId, state }) => [orderId, state])).toEqual(expected)),
    close() {
      closing.abort();
      return events().at(-1).id;
    },
  };
}

test('a store gets its open tickets, then changes, and after a reconnect only what it missed', async () => {
  const [shop, other] = await Promise.all([openShop(), openShop()]);
  const first = await shop.approved();
  const tablet = await listen(shop.store);
  await other.approved();
  await shop.store.post(`/api/tickets/${first.id}/accept`, { readyInMinutes: 600 });
  await tablet.sees([
    [first.id, 'AWAITING_ACCEPTANCE'],
    [first.id, 'ACCEPTED'],
  ]);
  const place = tablet.close();

  const missed = await shop.approved();
  // Another process then serves the stream, as another replica would.
  if (isCdc) await kill('kitchen').then(() => isReady('kitchen'));
  const resumed = await listen(shop.store, place);
  await resumed.sees([[missed.id, 'AWAITING_ACCEPTANCE']]);
  resumed.close();

  const lost = await listen(shop.store, 'not a place');
  await lost.sees([
    [first.id, 'ACCEPTED'],
    [missed.id, 'AWAITING_ACCEPTANCE'],
  ]);
  lost.close();
  expect((await other.store.send('GET', `/api/tickets/stream?storeId=${shop.store.id}`)).status).toBe(403);
  expect((await shop.store.get('/api/tickets')).items.map(({ orderId }) => orderId)).toEqual([missed.id, first.id]);
});

test('a change that commits after a later one is not skipped', async () => {
  const shop = await openShop();
  const slow = await shop.approved();
  const tablet = await listen(shop.store);
  const writer = await connectAs('kitchen');
  await writer.query(
    `begin; update tickets set state = 'ACCEPTED', changed_in = pg_current_xact_id() where order_id = '${slow.id}'`,
  );
  const quick = await shop.approved();
  const before = [slow, quick].map(({ id }) => [id, 'AWAITING_ACCEPTANCE']);
  await tablet.sees(before);
  await writer.query('commit').finally(() => writer.end());
  await tablet.sees([...before, [slow.id, 'ACCEPTED']]);
  tablet.close();
});
