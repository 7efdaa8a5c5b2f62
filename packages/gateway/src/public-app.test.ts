import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Router } from 'express';
import { Directory } from './directory.ts';
import { publicApp } from './public-app.ts';

const SHOP = 'https://shop.example';
const ITEM = '/api/stores/deli/menu/items/rice';
const PATHS = { '/api/stores/{id}/menu/items/{itemId}': { patch: {} }, '/api/tickets/stream': { get: {} } };

const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

async function serve(listener) {
  const server = createServer(listener);
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return new URL(`http://127.0.0.1:${server.address().port}`);
}

async function kitchen(request, response) {
  if (request.url.startsWith('/openapi/')) response.end(JSON.stringify(PATHS));
  else if (request.url.endsWith('/stream'))
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n');
  else response.end(`${request.method} ${await text(request)}`);
}

/** Gives `fetch` for a gateway with these settings. */
async function gateway(env = {}, local?) {
  const urls = new Map([['kitchen', [await serve(kitchen)]]]);
  const directory = new Directory(urls, { warn() {} });
  await directory.refresh();
  const ownPages = Router().get('/home', (_, response) => response.end());
  const url = await serve(publicApp(directory, urls, ownPages, { env, local }));
  return (path, options) => fetch(new URL(path, url), options);
}

const preflight = (origin) => ({ method: 'OPTIONS', headers: { origin, 'access-control-request-method': 'PATCH' } });
const corsHeaders = ({ headers }) => [...headers.keys()].filter((name) => name.startsWith('access-control-'));

describe('other origins', () => {
  const settings = { TIFFIN_CORS_ORIGINS: 'http://localhost:5173, https://Shop.example:443/' };

  test('a listed one passes its preflight', async () => {
    const { status, headers } = await (await gateway(settings))(ITEM, preflight(SHOP));
    expect([status, headers.get('access-control-allow-origin')]).toEqual([204, SHOP]);
    expect(headers.get('access-control-allow-methods')).toContain('PATCH');
    expect(headers.get('access-control-allow-headers').split(', ')).toEqual(
      expect.arrayContaining(['Authorization', 'Content-Type', 'Idempotency-Key', 'If-Match', 'Last-Event-ID']),
    );
    expect(headers.has('access-control-allow-credentials')).toBe(false);
  });

  test.each([
    ['another process', undefined],
    ["the gateway's own", new Map([['kitchen', kitchen]])],
  ])('and can read a PATCH, a stream and an error, from a service in %s', async (_, local) => {
    const call = await gateway(settings, local);
    const headers = { origin: SHOP };
    const patched = await call(ITEM, { method: 'PATCH', headers, body: '{"soldOut":true}' });
    expect(await patched.text()).toBe('PATCH {"soldOut":true}');
    const [stream, missing] = [await call('/api/tickets/stream', { headers }), await call('/api/nothing', { headers })];
    expect([stream.headers.get('content-type'), missing.status]).toEqual(['text/event-stream', 404]);
    for (const answer of [patched, stream, missing]) {
      expect(Object.fromEntries(answer.headers)).toMatchObject({
        'access-control-allow-origin': SHOP,
        'access-control-expose-headers': 'ETag, Location, Retry-After, X-Correlation-Id',
        vary: 'Origin',
      });
    }
    await stream.body.cancel();
  });

  test.each([
    [{}, SHOP],
    [settings, 'https://shop.example.net'],
    [settings, 'http://shop.example'],
    [settings, 'null'],
  ])('with %j, %s is told why not', async (env, origin) => {
    const call = await gateway(env);
    const refused = await call(ITEM, preflight(origin));
    expect(await refused.json()).toMatchObject({ status: 403, code: 'origin_not_allowed' });
    expect([refused, await call('/api/nothing', { headers: { origin } })].flatMap(corsHeaders)).toEqual([]);
  });

  test('get nothing but the API', async () => {
    const answer = await (await gateway(settings))('/home', { headers: { origin: SHOP } });
    expect([answer.status, corsHeaders(answer)]).toEqual([200, []]);
  });

  test.each(['*', 'shop.example', 'https://*.example', `${SHOP}/app`, 'file:///'])('%s cannot be listed', (origin) =>
    expect(gateway({ TIFFIN_CORS_ORIGINS: origin })).rejects.toThrow('TIFFIN_CORS_ORIGINS is not valid'),
  );
});

test("a service's replicas take turns, whatever other services get in between", async () => {
  const replica = (service, name) =>
    serve(({ url }, response) =>
      response.end(url.startsWith('/openapi/') ? JSON.stringify({ [`/api/${service}`]: { get: {} } }) : name),
    );
  const urls = new Map([
    ['a', [await replica('a', 'a1'), await replica('a', 'a2')]],
    ['b', [await replica('b', 'b1')]],
  ]);
  const directory = new Directory(urls, { warn() {} });
  await directory.refresh();
  const url = await serve(publicApp(directory, urls, Router(), { env: {} }));
  const answers = [];
  for (const service of 'abab') answers.push(await (await fetch(new URL(`/api/${service}`, url))).text());
  expect(answers).toEqual(['a1', 'b1', 'a2', 'b1']);
});
