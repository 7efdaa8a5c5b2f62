import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { forward } from './forward.ts';

const servers = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

async function serve(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return { server, url: new URL(`http://127.0.0.1:${server.address().port}`) };
}

/** A gateway with one kept-alive connection to a replica, which notes each request whose body it has read. */
async function start({ beforeForwarding = () => {}, crashes = false }) {
  const handled = [];
  async function handle(request, response) {
    const body = await text(request);
    if (request.url === '/first') return void response.end();
    handled.push(body);
    if (crashes) response.destroy();
    else response.end('done');
  }
  const replica = await serve((request, response) => void handle(request, response));
  const gateway = await serve((request, response) => {
    beforeForwarding(replica.server);
    forward('order', [replica.url], request, response);
  });
  await (await fetch(new URL('/first', gateway.url))).text();
  async function send(method, body) {
    const response = await fetch(gateway.url, { method, body });
    return [response.status, await response.text()];
  }
  return { handled, send };
}

const REQUESTS = [
  ['GET', undefined],
  ['POST', '{"a":1}'],
  ['POST', undefined],
  ['DELETE', undefined],
];

test.each(REQUESTS)(
  'a %s with the body %s is made once, though its connection is just closing',
  async (method, body) => {
    const { handled, send } = await start({ beforeForwarding: (replica) => replica.closeIdleConnections() });
    expect(await send(method, body)).toEqual([200, 'done']);
    expect(handled).toEqual([body ?? '']);
  },
);

test.each(REQUESTS.slice(1))('a %s with the body %s is not sent again once a replica has it', async (method, body) => {
  const { handled, send } = await start({ crashes: true });
  expect(await send(method, body)).toEqual([503, expect.stringContaining('unavailable')]);
  expect(handled).toEqual([body ?? '']);
});

test('a read that fails on every connection is given up', async () => {
  const { handled, send } = await start({ crashes: true });
  expect((await send('GET'))[0]).toBe(503);
  expect(handled).toHaveLength(2);
});
