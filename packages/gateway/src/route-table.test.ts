import { RouteTable } from './route-table.ts';

function routes(...lines) {
  return lines.map((line) => line.split(' ')).map(([service, method, path]) => ({ service, method, path }));
}

const SHARED = routes(
  'order GET /api/orders/{id}',
  'order POST /api/orders/{id}/cancel',
  'reviews PUT /api/orders/{orderId}/review',
  'reviews DELETE /api/orders/{orderId}',
  'reports GET /api/orders/late',
  'reports GET /api/orders/{id}.csv',
);

describe.each([
  ['as listed', SHARED],
  ['reversed', SHARED.toReversed()],
])('services that share a prefix, %s', (_, listed) => {
  const table = new RouteTable(listed);

  test.each([
    ['GET', '/api/orders/1', 'order'],
    ['HEAD', '/api/orders/1/', 'order'],
    ['POST', '/api/orders/1/cancel', 'order'],
    ['PUT', '/api/orders/1/review', 'reviews'],
    ['DELETE', '/api/orders/late', 'reviews'],
    ['GET', '/api/orders/late', 'reports'],
    ['GET', '/api/orders/1.csv', 'reports'],
    ['GET', '/api/orders/1-csv', 'order'],
    ['GET', '/api/orders/1/review', undefined],
    ['GET', '/api/orders/1/2', undefined],
  ])('%s %s goes to %s', (method, path, owner) => expect(table.ownerOf(method, path)).toBe(owner));

  test('do not clash', () => expect(table.clashes).toEqual([]));
});

test.each([
  ['/api/orders/1/review', 'reviews'],
  ['/api/orders/1/new-route', 'order'],
  ['/api/ordersandmore', undefined],
  ['/internal/order/charge', undefined],
  ['/metrics', undefined],
])('the service nearest to %s is %s', (path, service) => {
  expect(new RouteTable(SHARED.slice(0, 3)).nearestTo(path)).toBe(service);
});

test('a route that moves stays with its owner while both services serve it', () => {
  const [from, to] = routes('order GET /api/stock/{id}', 'kitchen GET /api/stock/{storeId}');
  const during = [
    new RouteTable([from, to], new RouteTable([from])),
    new RouteTable([to, from], new RouteTable([from])),
  ];
  for (const table of during) {
    expect(table.clashes).toEqual(['GET /api/stock/{} is served by kitchen and order']);
    expect(table.ownerOf('GET', '/api/stock/1')).toBe('order');
  }
  expect(new RouteTable([to], during[0]).ownerOf('GET', '/api/stock/1')).toBe('kitchen');
});
