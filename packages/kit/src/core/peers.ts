import { z } from 'zod';
import type { Lookup } from '../declare/lookup.ts';
import { namedValues, ownSetting, readSettings, setting, type Env } from '../settings.ts';
import { continueTrace, type Trace } from '../trace.ts';
import { errorType, tracer } from '../tracing/span.ts';
import { unavailable } from '../problem.ts';
import { counter, type Metric } from './metrics.ts';
import type { Service } from './service.ts';

/** Each service's addresses: one behind a load balancer, or one per replica. */
export const serviceUrls = setting(
  {
    /**
     * @setting [none] Each service in another process, as `order=http://...,kitchen=http://...`. A name repeats for
     * replicas.
     */
    TIFFIN_SERVICE_URLS: namedValues(z.url({ protocol: /^http$/ })),
  },
  (values) => {
    const urls = new Map<string, URL[]>();
    for (const [name, url] of values.TIFFIN_SERVICE_URLS) urls.set(name, [...(urls.get(name) ?? []), new URL(url)]);
    return urls;
  },
);

/** @setting TIFFIN_<SERVICE>_INTERNAL_TOKEN [required] What the service shows when it asks another. */
export function internalToken(service: string, env: Env): string {
  const name = ownSetting(service, 'INTERNAL_TOKEN');
  return String(readSettings({ [name]: z.string().min(16) }, env)[name]);
}

const TIMEOUT_MS = 3000;
/** A longer query goes in a POST's body. With the other headers, this fits in what `listen` takes. */
const MAX_URL_LENGTH = 60_000;

/** A replica that stops resets the idle connections to it, and the next connection may reach another. */
const CLOSED = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'];
const ATTEMPTS = 3;

const countFailure = counter('tiffin_lookup_failures_total', 'Lookups that got no usable answer.', ['owner']);

/** Starts the series of each owner at zero. */
export const lookupFailures: Metric = {
  async refresh(service) {
    for (const owner of serviceUrls(service).keys()) countFailure(service, { owner }, 0);
  },
};

interface Question {
  readonly owner: string;
  /** Without the query, so that it can be logged. */
  readonly path: string;
  readonly search?: string;
  readonly body?: string;
  readonly authorization: string;
  readonly trace?: Trace;
  readonly logLevel?: 'info' | 'warn';
}

interface Reply {
  readonly status: number;
  readonly text: string;
}

/** Gives the replica's reply, or the name of what prevented one, such as `ECONNREFUSED` or `TimeoutError`. */
async function read(url: URL, init: RequestInit, attempt = 1): Promise<Reply | string> {
  try {
    const response = await fetch(url, init);
    return { status: response.status, text: await response.text() };
  } catch (error) {
    const { name, cause } = error as Error & { cause?: { code?: string } };
    const code = cause?.code ?? name;
    return CLOSED.includes(code) && attempt < ATTEMPTS ? read(url, init, attempt + 1) : code;
  }
}

/** `JSON.parse` quotes the text in its error, and an answer may hold personal data. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error('The answer is not JSON');
  }
}

/** Asks other services. Never do that inside a transaction. Each failure is logged and counted, so a caller need not. */
export class Peers {
  readonly #service: Pick<Service, 'name' | 'log'>;
  readonly #urls: Map<string, URL[]>;
  readonly #token: string;

  constructor({ name, env, log }: Pick<Service, 'name' | 'env' | 'log'>) {
    this.#token = internalToken(name, env);
    this.#service = { name, log };
    this.#urls = serviceUrls({ env });
  }

  /** Tries each of the owner's addresses, and throws a 503 problem if none answers. */
  async ask<Query, Answer>(
    { owner, path, response }: Lookup<Query, Answer>,
    query: NoInfer<Query>,
    trace?: Trace,
    { logLevel }: Pick<Question, 'logLevel'> = {},
  ): Promise<Answer> {
    const span = tracer?.start(this.#service.name, trace ?? continueTrace(), {
      name: `GET ${path}`,
      kind: 'client',
      attributes: { 'http.request.method': 'GET', 'url.template': path, 'peer.service': owner },
    });
    try {
      const q = JSON.stringify(query);
      const search = `?${new URLSearchParams({ q }).toString()}`;
      const sent = path.length + search.length > MAX_URL_LENGTH ? { body: JSON.stringify({ q }) } : { search };
      const authorization = `Bearer ${this.#token}`;
      const question = { owner, path, ...sent, authorization, trace: span?.trace ?? trace, logLevel };
      return await this.#send(question, ({ status, text }) => {
        if (status !== 200) throw new Error(`${path} answered ${status}: ${text}`);
        return response.parse(parseJson(text));
      });
    } catch (error) {
      span?.fail(errorType(error));
      throw error;
    } finally {
      span?.end();
    }
  }

  /** Reads an owner's public API for the caller of a request, with that caller's token. A 404 gives null. */
  readAs(authorization: string, owner: string, path: string, trace: Trace): Promise<unknown> {
    return this.#send({ owner, path, authorization, trace }, ({ status, text }) => {
      if (status !== 200 && status !== 404) throw new Error(`${path} answered ${status}`);
      return status === 200 ? parseJson(text) : null;
    });
  }

  async #send<Answer>(question: Question, answerIn: (reply: Reply) => Answer): Promise<Answer> {
    const { owner, path, search = '', body, authorization, trace, logLevel = 'warn' } = question;
    const headers = {
      authorization,
      ...(trace && { traceparent: trace.traceparent, 'x-correlation-id': trace.correlationId }),
    };
    const init = body === undefined ? { headers } : { headers, method: 'POST', body };
    /** One for each replica that was tried. They quote neither the query nor the answer. */
    const causes: string[] = [];
    try {
      for (const base of this.#urls.get(owner) ?? []) {
        const reply = await read(new URL(path + search, base), { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
        if (typeof reply === 'string') {
          causes.push(reply);
          continue;
        }
        causes.push(reply.status === 200 ? 'unreadable answer' : `answered ${reply.status}`);
        // An older replica has no route for the POST, and the next may.
        if (reply.status < 500 && !(body && reply.status === 404)) return answerIn(reply);
      }
      throw unavailable(`The ${owner} service`);
    } catch (error) {
      const cause = causes.join(', ') || 'not in TIFFIN_SERVICE_URLS';
      countFailure(this.#service, { owner });
      this.#service.log[logLevel]({ owner, path, cause, correlationId: trace?.correlationId }, 'lookup failed');
      throw error;
    }
  }
}
