import { eventually } from './eventually.ts';
import { url } from './stack.ts';

export async function connect(store, lastEventId, signal) {
  const headers = {
    authorization: `Bearer ${await store.token}`,
    ...(lastEventId && { 'last-event-id': lastEventId }),
  };
  return fetch(`${url}/api/tickets/stream`, { headers, signal });
}

export async function listen(store, lastEventId) {
  const closing = new AbortController();
  const response = await connect(store, lastEventId, closing.signal);
  expect(response.headers.get('content-type')).toBe('text/event-stream');
  let text = '';
  const sink = new WritableStream({ write: (chunk) => void (text += Buffer.from(chunk).toString()) });
  let hasEnded = false;
  response.body.pipeTo(sink).then(
    () => (hasEnded = true),
    () => {},
  );
  const events = () =>
    [...text.matchAll(/^id: (.*)\ndata: (.*)\n\n/gm)].map(([, id, data]) => ({ id, ...JSON.parse(data) }));
  return {
    events,
    hasEnded: () => hasEnded,
    sees: (expected) =>
      eventually(() => expect(events().map(({ orderId, state }) => [orderId, state])).toEqual(expected)),
    close() {
      closing.abort();
      return events().at(-1).id;
    },
  };
}
