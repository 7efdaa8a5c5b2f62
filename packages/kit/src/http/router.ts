import { Router } from 'express';
import type { Service } from '../core/service.ts';
import type { ApiKeys } from './api-keys.ts';
import type { Route } from './route.ts';
import { serveRoute } from './serve-route.ts';

export function routerOf(service: Service, routes: readonly Route[], apiKeys?: ApiKeys): Router {
  const router = Router({ caseSensitive: true });
  for (const route of routes) {
    const handler = serveRoute(service, route, routes, apiKeys);
    router[route.method.toLowerCase() as Lowercase<Route['method']>](route.path, handler);
    // A lookup whose query is too long for a URL has it in the body of a POST.
    if ('services' in route) router.post(route.path, handler);
  }
  return router;
}
