import { once } from 'node:events';
import { createServer } from 'node:http';
import { pino } from 'pino';
import { Directory } from './directory.ts';

/** The paths of each service that is up. */
let served, server, directory, warnings;

beforeEach(async () => {
  served = { order: { '/api/orders/{id}': { get: {} } } };
  server = createServer((request, response) => {
    const paths = served[request.url.replace('/openapi/', '')];
    response.writeHead(paths ? 200 : 503).end(JSON.stringify(paths));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const replicas = [new URL(`http://127.0.0.1:${server.address().port}`)];
  warnings = [];
  const log = pino({}, { write: (line) => warnings.push(JSON.parse(line).clash) });
  directory = new Directory(new Map(['reviews', 'order'].map((name) => [name, replicas])), log);
  await directory.refresh();
});

afterEach(() => server.close().closeAllConnections());

test('an unknown path has no owner while a service is unheard, and then goes to the nearest', async () => {
  const owners = () => ['1', '1/review', '1/other'].map((rest) => directory.ownerOf('GET', `/api/orders/${rest}`));
  expect([directory.unheard, owners()]).toEqual([['reviews'], ['order', undefined, undefined]]);
  served = { reviews: { '/api/orders/{id}/review': { get: {} } } };
  await directory.refresh();
  expect([directory.unheard, owners()]).toEqual([[], ['order', 'reviews', 'order']]);
});

test('a clash that appears later is logged once, and takes no route from its owner', async () => {
  served.reviews = { '/api/orders/{id}': { get: {}, delete: {} } };
  await directory.refresh();
  await directory.refresh();
  expect(warnings).toEqual(['GET /api/orders/{} is served by order and reviews']);
  expect(['GET', 'DELETE'].map((method) => directory.ownerOf(method, '/api/orders/1'))).toEqual(['order', 'reviews']);
  expect(directory.paths).toEqual({ '/api/orders/{id}': { get: {}, delete: {} } });
});
