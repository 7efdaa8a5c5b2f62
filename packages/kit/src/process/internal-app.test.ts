import { once } from 'node:events';
import { Router } from 'express';
import { internalApp } from './internal-app.ts';

test('a request that arrives just before the start ends is told to try again, not that its path is unknown', async () => {
  const state = { phase: 'starting', running: new Map() };
  const routes = Router().use((_request, _response, next) => {
    state.phase = 'running';
    next();
  });
  const server = internalApp(state, routes, undefined).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const status = async () => (await fetch(`http://127.0.0.1:${server.address().port}/api/orders`)).status;
  try {
    expect([await status(), await status()]).toEqual([503, 404]);
  } finally {
    server.close().closeAllConnections();
  }
});
