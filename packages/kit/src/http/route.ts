import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { Database } from '../core/database.ts';
import type { Tx } from '../core/tx.ts';
import type { Service } from '../core/service.ts';
import type { Env } from '../settings.ts';
import type { Trace } from '../trace.ts';
import type { Caller } from './caller.ts';
import type { Lookup } from '../declare/lookup.ts';

export interface RouteRequest<Params = unknown, Query = unknown, Body = unknown> {
  readonly caller: Caller;
  readonly params: Params;
  readonly query: Query;
  readonly body: Body;
  readonly service: Service;
  readonly db: Database;
  readonly env: Env;
  readonly trace: Trace;
  /** For headers, and for a route that `produces` its own answer. */
  readonly http: { readonly request: Request; readonly response: Response };
  /**
   * Makes the request's change while holding the key. A repeat with the same Idempotency-Key gets the stored
   * result instead, so return only plain JSON and dates, with no personal data. Best is an ID, to read the answer by.
   */
  transact<Result>(this: void, key: string | readonly string[], change: (tx: Tx) => Promise<Result>): Promise<Result>;
  /** Whether the Idempotency-Key already has a stored result. Cheap enough to ask before shedding a request. */
  isRepeat(this: void): Promise<boolean>;
  /** A digest of the caller and their Idempotency-Key, if they sent one. It is the same on every repeat, for good. */
  readonly idempotencyId: string | undefined;
}

/** Who may call. There is no default. */
type Access =
  /** Holders of a token with one of these roles. An operator always may. */
  | { readonly roles: readonly string[] }
  /** Anyone, on a GET. Those with no token share one rate limit. */
  | { readonly public: true }
  /** These services, on a GET under /internal. */
  | { readonly services: readonly string[] | 'any' }
  /** Anyone: the handler checks a signature over the body, which it gets as bytes. */
  | { readonly signed: true };

export type Route<Params = unknown, Query = unknown, Body = unknown, Answer = unknown> = Access & {
  readonly method: 'GET' | 'PUT' | 'PATCH' | 'POST' | 'DELETE';
  readonly path: string;
  readonly summary: string;
  /** Its heading in the API document. Default: the service's name. */
  readonly tag?: string;
  /** Its name in generated clients. Default: made from the method and the path, such as `getOrdersById`. */
  readonly operationId?: string;
  readonly params?: z.ZodType<Params>;
  readonly query?: z.ZodType<Query>;
  readonly body?: z.ZodType<Body>;
  /** A media type other than JSON, in place of `body`. The handler's `body` is then a Buffer of what was sent. */
  readonly consumes?: string;
  /** Default: 256 KB. */
  readonly maxBodyBytes?: number;
  readonly requiresIdempotencyKey?: boolean;
  /** For the API document: the handler answers with an ETag and, on a write, refuses an old If-Match. */
  readonly hasETag?: boolean;
  /** Its calls are counted apart, so a caller who has spent the rate limit elsewhere can still make them. */
  readonly ownRateLimit?: boolean;
  /** Default: 200. */
  readonly status?: number;
  /** Fields that it does not name are dropped from the answer. */
  readonly response?: z.ZodType<unknown, Answer>;
  /** A media type other than JSON. The handler then writes to `http.response` itself. */
  readonly produces?: string;
  handle(request: RouteRequest<Params, Query, Body>): Promise<NoInfer<Answer>>;
};

export const takesBytes = (route: Route): boolean => 'signed' in route || route.consumes !== undefined;

/** Declares a route. Its schemas validate requests and also make the OpenAPI document. */
export function route<Params, Query, Body, Answer>(declaration: Route<Params, Query, Body, Answer>): Route {
  const { method, path } = declaration;
  const internal = 'services' in declaration;
  if (!path.startsWith(internal ? '/internal/' : '/api/') || (internal && method !== 'GET')) {
    throw new Error(`${method} ${path}: users call /api, and services only read /internal`);
  }
  if ('public' in declaration && method !== 'GET') throw new Error(`${method} ${path}: only a GET can be public`);
  if (declaration.consumes && (declaration.body || method === 'GET')) {
    throw new Error(`${method} ${path}: only a write with no \`body\` schema can have \`consumes\``);
  }
  return declaration;
}

/** Answers a lookup for the services named. */
export function answers<Query, Answer>(
  { path, query, response }: Lookup<Query, Answer>,
  services: readonly string[] | 'any',
  read: (db: Database, query: Query) => Promise<NoInfer<Answer>>,
): Route {
  const handle = (request: RouteRequest<unknown, Query>): Promise<Answer> => read(request.db, request.query);
  return route({ method: 'GET', path, summary: path, services, query, response, handle });
}
