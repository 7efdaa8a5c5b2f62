import type { Router } from 'express';
import { outsideCallRoutes } from '../operations/call-routes.ts';
import type { OutsideCall } from '../background/outside-call.ts';
import { outboxSampleRoute } from '../copies/freshness.ts';
import { rebuildRoutes } from '../copies/rebuild.ts';
import type { Copy } from '../copies/snapshot.ts';
import type { ApiKeys } from '../http/api-keys.ts';
import { openApiPaths, type OpenApiPaths } from '../http/openapi.ts';
import type { Route } from '../http/route.ts';
import { routerOf } from '../http/router.ts';
import { deadLetterRoutes } from '../operations/dead-letter-routes.ts';
import type { Receiver } from '../messages/subscription.ts';
import { pipelineRoute } from '../operations/pipeline.ts';
import { problemsOf, problemsRoute, type ProblemCheck } from '../operations/problems.ts';
import { operationsRoutes } from '../operations/routes.ts';
import type { Service } from '../core/service.ts';

/** The part of a service's definition that decides its routes. */
interface Routed {
  readonly name: string;
  readonly routes?: readonly Route[];
  readonly apiKeys?: ApiKeys;
  readonly subscriptions?: readonly Receiver[];
  readonly copies?: readonly Copy[];
  readonly calls?: readonly OutsideCall[];
  readonly problems?: readonly ProblemCheck[];
}

/** A service's own routes, and those that the kit gives every service. */
const routesOf = ({
  name,
  routes = [],
  subscriptions = [],
  copies = [],
  calls = [],
  problems = [],
}: Routed): Route[] => [
  ...routes,
  pipelineRoute(name, subscriptions),
  ...deadLetterRoutes(name),
  ...outsideCallRoutes(name, calls),
  ...operationsRoutes(name),
  problemsRoute(name, problems),
  ...(copies.length > 0 ? rebuildRoutes(name, copies) : []),
  outboxSampleRoute(name),
];

/** A service's part of the API document. The service need not be running. */
export const describeRoutes = (definition: Routed): OpenApiPaths => openApiPaths(definition.name, routesOf(definition));

/** Serves a service's routes, their description for the gateway, and its problems for the monitor. */
export function routerFor(service: Service, definition: Routed): Router {
  let paths: OpenApiPaths | undefined;
  return routerOf(service, routesOf(definition), definition.apiKeys)
    .get(`/openapi/${service.name}`, (_, response) => {
      response.json((paths ??= describeRoutes(definition)));
    })
    .get(`/problems/${service.name}`, async (_, response) => {
      response.json(await problemsOf(service, definition.problems ?? []));
    });
}
