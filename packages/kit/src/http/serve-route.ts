import express, { type Request, type RequestHandler, type Response } from 'express';
import { compiled } from '../compiled.ts';
import { DatabaseUnavailable } from '../database/errors.ts';
import type { Tx } from '../core/tx.ts';
import type { Logger } from '../log.ts';
import { timing } from '../core/metrics.ts';
import type { Service } from '../core/service.ts';
import { continueTrace, type Trace } from '../trace.ts';
import { tracer } from '../tracing/span.ts';
import { admitCaller } from './access.ts';
import type { ApiKeys } from './api-keys.ts';
import { OPERATOR } from './caller.ts';
import { idempotencyKeyOf, once } from './idempotency.ts';
import { inputsOf } from './inputs.ts';
import { inTurn } from './large-bodies.ts';
import { recordAction } from './operator-actions.ts';
import { Problem, notFound, unavailable } from '../problem.ts';
import { limitRate } from './rate-limit.ts';
import { takesBytes, type Route, type RouteRequest } from './route.ts';
import { usedKeys } from './used-keys.ts';
import { validate } from './validate.ts';

const DEFAULT_MAX_BODY_BYTES = 256 * 1024;
const MAX_LOOKUP_BYTES = 4 * 1024 * 1024;

const observe = timing('tiffin_http_request_duration_seconds', 'Requests answered.', ['method', 'route', 'status']);

const withLargeBody = new WeakSet<object>();

function noteSize(request: object, _: unknown, bytes: Buffer): void {
  if (bytes.length > DEFAULT_MAX_BODY_BYTES) withLargeBody.add(request);
}

type BodyReader = (request: Request, response: Response) => Promise<unknown>;

function bodyReader(route: Route): BodyReader {
  const limit = route.maxBodyBytes ?? ('services' in route ? MAX_LOOKUP_BYTES : DEFAULT_MAX_BODY_BYTES);
  const format = route.consumes ?? 'JSON';
  // A route takes one format and no cookies, so a missing or wrong Content-Type does no harm.
  const parse = (takesBytes(route) ? express.raw : express.json)({ limit, type: () => true, verify: noteSize });
  return (request, response) =>
    new Promise((resolve, reject) =>
      parse(request, response, (error?: Error & { type?: string }) => {
        // The parser skips the body of a connection that has closed, and reports no error.
        if (!request.readableEnded && !request.socket.readable) {
          reject(new Problem(400, 'malformed_body', 'The connection closed before the body was read.'));
        } else if (!error) resolve(request.body ?? (takesBytes(route) ? Buffer.alloc(0) : {}));
        else if (error.type === 'entity.too.large') {
          reject(new Problem(413, 'too_large', `The body is larger than the limit of ${limit / 1024} KB.`));
        } else reject(new Problem(400, 'malformed_body', `The body could not be read as ${format}: ${error.message}.`));
      }),
    );
}

export function problemFor(error: unknown, log: Logger): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof URIError) return new Problem(400, 'invalid_request', 'The path is not valid percent-encoding.');
  log.error({ err: error }, 'request failed');
  if (error instanceof DatabaseUnavailable) return unavailable('The database');
  return new Problem(500, 'internal_error', 'Something went wrong. The log has the cause, under X-Correlation-Id.');
}

/** A request whose body has been read, and not yet checked. */
type Admitted = Pick<RouteRequest, 'caller' | 'params' | 'query' | 'trace' | 'http'> & { readonly sent: unknown };

/** Everything that is the same for every route: access, validation, idempotency, problems, logs, metrics, spans. */
export function serveRoute(
  service: Service,
  route: Route,
  routes: readonly Route[] = [],
  apiKeys?: ApiKeys,
): RequestHandler {
  const { db, env, log } = service;
  const readBody = bodyReader(route);
  const inputs = inputsOf(route, routes);
  const isUsed = usedKeys(db);

  async function answer(request: Request, response: Response, trace: Trace): Promise<void> {
    const caller = await admitCaller({ route, service, apiKeys }, request.get('authorization'), trace);
    limitRate(route, caller, env);
    // Only a PUT names something new. For the rest, an ID that nothing could have is one that nothing has.
    if (route.method !== 'PUT' && route.params?.safeParse(request.params).success === false) throw notFound('such ID');
    const params = validate(route.params, request.params, 'path');
    const isLongLookup = 'services' in route && request.method === 'POST';
    const query = validate(inputs.query, isLongLookup ? await readBody(request, response) : request.query, 'query');
    const sent = route.method === 'GET' ? undefined : await readBody(request, response);
    const admitted = { caller, params, query, sent, trace, http: { request, response } };
    const isLarge = sent !== undefined && withLargeBody.has(request);
    return isLarge ? inTurn(service, admitted, () => handle(admitted)) : handle(admitted);
  }

  async function handle({ caller, params, query, sent, trace, http }: Admitted): Promise<void> {
    const { request, response } = http;
    const valid = validate(inputs.body, sent, 'body');
    const body = takesBytes(route) ? sent : route.body && valid;
    const idempotency = idempotencyKeyOf(route, request, caller, body);

    const transact: RouteRequest['transact'] = <Result>(
      key: string | readonly string[],
      change: (tx: Tx) => Promise<Result>,
    ) => {
      const action = { operator: caller.id, route, path: request.path, body, correlationId: trace.correlationId };
      const recorded =
        caller.role === OPERATOR ? (tx: Tx): Promise<Result> => recordAction(tx, action, change) : change;
      if (!idempotency) return db.transact(key, recorded, trace);
      return db.transact([key, idempotency.id].flat(), (tx) => once(tx, idempotency, recorded), trace);
    };

    const isRepeat = async (): Promise<boolean> => idempotency !== undefined && isUsed(idempotency.id);
    const result = await route.handle({
      caller,
      params,
      query,
      body,
      service,
      db,
      env,
      trace,
      http,
      transact,
      isRepeat,
      idempotencyId: idempotency?.id,
    });
    if (route.produces) return;
    response.statusCode = route.status ?? (route.response ? 200 : 204);
    if (!route.response) return void response.end();
    const text = JSON.stringify(compiled(route.response).parse(result));
    response.setHeader('content-type', 'application/json; charset=utf-8').end(text);
  }

  return async (request, response) => {
    const startedAt = performance.now();
    const received = continueTrace({
      correlationId: request.get('x-correlation-id'),
      traceparent: request.get('traceparent'),
    });
    const span = tracer?.start(service.name, received, {
      name: `${route.method} ${route.path}`,
      kind: 'server',
      attributes: { 'http.request.method': route.method, 'http.route': route.path },
    });
    const trace = span?.trace ?? received;
    const { correlationId } = trace;
    response.setHeader('x-correlation-id', correlationId).setHeader('cache-control', 'no-store');
    try {
      await answer(request, response, trace);
    } catch (error) {
      const problem = problemFor(error, log.child({ correlationId }));
      if (problem.status >= 500) span?.fail(problem.code);
      // An answer that is cut short must not look complete.
      if (response.headersSent) response.destroy();
      else problem.send(response);
    }
    span?.set({ 'http.response.status_code': response.statusCode });
    span?.end();
    const labels = { method: route.method, route: route.path, status: String(response.statusCode) };
    const milliseconds = performance.now() - startedAt;
    observe(service, labels, milliseconds);
    // A flood of refusals must not become a flood of logs. The metric has them.
    const quiet = route.method === 'GET' || [429, 503].includes(response.statusCode);
    log[quiet ? 'debug' : 'info']({ correlationId, ...labels, ms: Math.round(milliseconds) }, 'request');
  };
}
