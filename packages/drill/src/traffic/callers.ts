import { randomUUID } from 'node:crypto';
import http from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { ApiProblem } from '@tiffin/client';
import { mintToken } from '@tiffin/data-folder';
import type { DrillStack } from '../stack/drill-stack.ts';

/** Shorter than a freeze, so that a repeat meets the request that it repeats. */
const GIVE_UP_AFTER_MS = 5000;
const CONNECTIONS = 64;
/** Longer than the clocks jump. */
const TOKEN_LIFETIME = '30d';

interface Answer {
  status: number;
  retryAfterMs: number;
  text: string;
}

export interface Caller {
  /** Gives JSON parsed, and a file as its text. */
  get<T>(path: string): Promise<T>;
  put(path: string, body: object): Promise<unknown>;
  post<T>(path: string, body?: object, idempotencyKey?: string): Promise<T>;
}

/** Callers that repeat a request, with the same Idempotency-Key, until it has an answer. A refusal throws. */
export class Callers {
  readonly signal: AbortSignal;
  readonly operator = this.as('operator', 'tiffin-drill');
  readonly #url: string;
  readonly #folder: string;
  readonly #tokens = new Map<string, Promise<string>>();
  // node:http takes a fraction of the CPU that fetch does, and the stack needs it.
  readonly #agent = new http.Agent({ keepAlive: true, maxSockets: CONNECTIONS });

  constructor(stack: DrillStack, signal: AbortSignal) {
    [this.#url, this.#folder, this.signal] = [stack.file.url, stack.folder, signal];
    signal.addEventListener('abort', () => this.#agent.destroy());
  }

  as(role: string, id: string): Caller {
    const call = async <T>(method: string, path: string, body?: object, key?: string): Promise<T> => {
      const authorization = `Bearer ${await this.#token(role, id)}`;
      const headers = { authorization, 'content-type': 'application/json', ...(key && { 'idempotency-key': key }) };
      const { status, text } = await this.#sendUntilAnswered(path, { method, headers }, body && JSON.stringify(body));
      if (status >= 300) throw new ApiProblem(`${method} ${path}`, status, text);
      if (path.endsWith('.csv')) return text as T;
      return (text ? JSON.parse(text) : undefined) as T;
    };
    return {
      get: (path) => call('GET', path),
      put: (path, body) => call('PUT', path, body),
      post: (path, body = {}, key = randomUUID()) => call('POST', path, body, key),
    };
  }

  /** Reads until the resource exists and `holds`, less and less often. */
  async until<T>(path: string, holds: (resource: T) => unknown, longestPauseMs = 2000): Promise<T> {
    for (let pauseMs = longestPauseMs / 4; ; pauseMs = Math.min(pauseMs * 1.5, longestPauseMs)) {
      await delay(pauseMs, undefined, { signal: this.signal });
      try {
        const resource = await this.operator.get<T>(path);
        if (holds(resource)) return resource;
      } catch (error) {
        if (!(error instanceof ApiProblem && error.status === 404)) throw error;
      }
    }
  }

  #token(role: string, id: string): Promise<string> {
    const token = this.#tokens.get(`${role} ${id}`) ?? mintToken(this.#folder, role, id, TOKEN_LIFETIME);
    this.#tokens.set(`${role} ${id}`, token);
    return token;
  }

  async #sendUntilAnswered(path: string, options: http.RequestOptions, body?: string): Promise<Answer> {
    for (let pauseMs = 250; ; pauseMs = Math.min(pauseMs * 2, 2000)) {
      this.signal.throwIfAborted();
      const answer = await this.#send(path, options, body).catch(() => undefined);
      if (answer && answer.status < 500 && !answer.retryAfterMs) return answer;
      await delay(answer?.retryAfterMs || pauseMs, undefined, { signal: this.signal });
    }
  }

  #send(path: string, options: http.RequestOptions, body?: string): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const request = http.request(`${this.#url}${path}`, { ...options, agent: this.#agent }, (response) => {
        const { statusCode: status = 500, headers } = response;
        let text = '';
        response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
        response.on('end', () => resolve({ status, text, retryAfterMs: Number(headers['retry-after'] ?? 0) * 1000 }));
        response.on('error', reject);
      });
      request.setTimeout(GIVE_UP_AFTER_MS, () => request.destroy(new Error('no answer')));
      request.on('error', reject).end(body);
    });
  }
}

/** For `.catch`: gives undefined for a refusal with one of these codes. */
export function refusedWith(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof ApiProblem && codes.includes(String(error.problem.code))) return undefined;
    throw error;
  };
}
