import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { DEFAULT_DATA_FOLDER, isRunFolder, mintToken, readStackFile } from '@tiffin/data-folder';
import { errorMessage } from '@tiffin/system';

const TIMEOUT_MS = 30_000;
const ATTEMPTS_WHEN_BUSY = 5;

/** An answer outside 2xx, with the fields of its RFC 9457 problem. */
export class ApiProblem extends Error {
  readonly status: number;
  readonly problem: Record<string, unknown>;

  constructor(call: string, status: number, body: string) {
    const problem = parseProblem(body);
    const reason = [problem.detail, problem.title, body.slice(0, 200)].find((text) => typeof text === 'string');
    super(`${call} answered ${status}${reason ? `: ${reason}` : ''}`);
    this.status = status;
    this.problem = problem;
  }
}

function parseProblem(body: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(body) as object) };
  } catch {
    return {};
  }
}

/** Calls the public API as one caller. Paths begin with /api. */
export class ApiClient {
  private readonly url: string;
  private token: string;
  /** Gives a new token for one that has expired. */
  renew?: () => Promise<string | undefined>;

  constructor(url: string, token: string) {
    this.url = url;
    this.token = token;
  }

  get<T = unknown>(path: string): Promise<T> {
    return this.call('GET', path);
  }

  /** Every item of a list, page after page. */
  async *items<Item>(path: string, pageSize = 500): AsyncGenerator<Item> {
    const first = `${path}${path.includes('?') ? '&' : '?'}limit=${pageSize}`;
    for (let next: string | undefined = first; next;) {
      const page: { items: Item[]; next: string | null } = await this.get(next);
      yield* page.items;
      next = page.next ? `${first}&cursor=${page.next}` : undefined;
    }
  }

  put<T = unknown>(path: string, body: unknown): Promise<T> {
    return this.call('PUT', path, body);
  }

  post<T = unknown>(path: string, body: unknown = {}, idempotencyKey: string = randomUUID()): Promise<T> {
    return this.call('POST', path, body, { 'idempotency-key': idempotencyKey });
  }

  delete<T = unknown>(path: string): Promise<T> {
    return this.call('DELETE', path);
  }

  /** Every call is safe to repeat, so an answer with Retry-After is waited out a few times. */
  private async call<T>(method: string, path: string, body?: unknown, extra: Record<string, string> = {}): Promise<T> {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': 'application/json', ...extra };
    for (let attempt = 1; ; attempt++) {
      const response = await fetch(`${this.url}${path}`, {
        method,
        headers,
        body: body === undefined ? undefined : JSON.stringify(body),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      }).catch((error: unknown) => {
        throw new Error(`No answer from ${this.url} (${errorMessage(error)}). Is the stack running?`);
      });
      const text = await response.text();
      if (response.ok) return (text ? JSON.parse(text) : undefined) as T;
      if (response.status === 401 && this.renew && attempt === 1) {
        this.token = (await this.renew()) ?? this.token;
        headers.authorization = `Bearer ${this.token}`;
        continue;
      }
      const waitSeconds = Number(response.headers.get('retry-after'));
      if (!waitSeconds || attempt === ATTEMPTS_WHEN_BUSY)
        throw new ApiProblem(`${method} ${path}`, response.status, text);
      await delay(Math.min(waitSeconds, 10) * 1000);
    }
  }
}

/** The services that have the route `prefix/SERVICE`. */
export async function servicesUnder(client: ApiClient, prefix: string): Promise<string[]> {
  const { paths } = await client.get<{ paths: object }>('/api/openapi.json');
  return Object.keys(paths).flatMap((path) => path.match(new RegExp(`^${prefix}/([^/]+)$`))?.[1] ?? []);
}

/** The options `--data DIR` and `--url URL`. */
export interface StackOptions {
  data?: string;
  url?: string;
}

export interface StackAccess {
  url: string;
  /** On a local stack, a client for that caller. With `--url` or `tiffin run`, every caller is the holder of TIFFIN_TOKEN. */
  as(role: string, id: string): Promise<ApiClient>;
}

export function localStack(url: string, dataFolder: string): StackAccess {
  return { url, as: async (role, id) => new ApiClient(url, await mintToken(dataFolder, role, id)) };
}

function remoteStack(address: string, token: string | undefined): StackAccess {
  const parsed = URL.parse(address);
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    throw new Error('--url must be an http or https URL without a login.');
  }
  if (!token) throw new Error('--url, and a stack of tiffin run, need a bearer token in TIFFIN_TOKEN.');
  if (!/^[!-~]+$/.test(token)) throw new Error('TIFFIN_TOKEN must be the token alone, without "Bearer" or spaces.');
  const url = address.replace(/\/+$/, '');
  return { url, as: async () => new ApiClient(url, token) };
}

/**
 * @setting TIFFIN_TOKEN [none] An operator's token, for a command with `--url` or on the folder of `tiffin run`.
 */
export function findStack({ data = DEFAULT_DATA_FOLDER, url }: StackOptions, env = process.env): StackAccess {
  if (url !== undefined) return remoteStack(url, env.TIFFIN_TOKEN?.trim());
  const stack = readStackFile(data);
  if (stack && isRunFolder(data)) return remoteStack(stack.url, env.TIFFIN_TOKEN?.trim());
  if (stack) return localStack(stack.url, data);
  throw new Error(
    `No stack is running in ${resolve(data)}. Start one with tiffin up, or name one with --data or --url.`,
  );
}
