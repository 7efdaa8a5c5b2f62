import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type { UseMutationResult, UseQueryResult } from '@tanstack/react-query';
import { currentIdentity, endSession } from './session/session.ts';
import { keyFor, noteCarriedOut } from './unanswered.ts';

interface Problem {
  status: number;
  code: string;
  detail: string;
  errors?: { field: string; message: string }[];
}

/** An RFC 9457 problem, whose message is its `detail`. Status 0 means that no answer came. */
export class ApiProblem extends Error {
  readonly status: number;
  readonly code: string;
  readonly errors: Problem['errors'];
  /** The members that only some codes have. */
  readonly data: Record<string, unknown>;

  constructor({ status, code, detail, errors, ...data }: Problem) {
    super(detail);
    this.status = status;
    this.code = code;
    this.errors = errors;
    this.data = data;
  }
}

export const isNotFound = (error: unknown): boolean => error instanceof ApiProblem && error.status === 404;

export const hasCode = (error: unknown, code: string): error is ApiProblem =>
  error instanceof ApiProblem && error.code === code;

function unreachable(): never {
  throw new ApiProblem({ status: 0, code: 'unreachable', detail: 'Tiffin cannot be reached.' });
}

/** Fetches as the role whose screen is open. Throws an ApiProblem unless the call succeeded. */
export async function send(
  path: string,
  init: Omit<RequestInit, 'headers'> & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const identity = currentIdentity();
  if (!identity) throw new ApiProblem({ status: 401, code: 'missing_token', detail: 'You are signed out.' });
  const headers = { ...init.headers, authorization: `Bearer ${identity.token}` };
  const response = await fetch(path, { signal: AbortSignal.timeout(30_000), ...init, headers }).catch(unreachable);
  if (response.ok) return response;
  const { status } = response;
  const body = (await response.json().catch(() => ({}))) as Partial<Problem>;
  const problem = new ApiProblem({ code: 'unknown', detail: `Tiffin answered ${status}.`, ...body, status });
  if (status === 401 && currentIdentity()?.token === identity.token) {
    const expired = problem.message.includes('"exp"');
    endSession(expired ? 'Your session has expired. Sign in again.' : `Sign in again. ${problem.message}`);
  }
  throw problem;
}

async function bodyOf<T>(response: Response): Promise<T> {
  const text = await response.text().catch(unreachable);
  return (text ? JSON.parse(text) : undefined) as T;
}

async function call<T>(method: string, path: string, body?: unknown, headers = {}): Promise<T> {
  const json = body !== undefined && { 'content-type': 'application/json' };
  return bodyOf(await send(path, { method, body: JSON.stringify(body), headers: { ...json, ...headers } }));
}

/** Pressing the button again, even after an edit, does nothing twice. */
async function post<T>(path: string, body?: unknown): Promise<T> {
  const key = keyFor(path);
  try {
    const answer = await call<T>('POST', path, body, { 'idempotency-key': key });
    noteCarriedOut(key);
    return answer;
  } catch (error) {
    // Any other refusal leaves the key unused, and an earlier attempt may still be on its way.
    if (!hasCode(error, 'idempotency_key_reused')) throw error;
    noteCarriedOut(key);
    error.message = 'Your earlier attempt did go through, so this one was not carried out.';
    throw error;
  }
}

export const changedElsewhere = (): Error =>
  new Error('Someone else has changed this meanwhile, so nothing was saved. Reload the page to see their changes.');

/** Changes what is stored now, and never writes over a change that comes in between. */
async function update<T>(path: string, change: (stored: T) => T): Promise<T> {
  const response = await send(path);
  const headers = { 'if-match': response.headers.get('etag') ?? '*' };
  return call<T>('PUT', path, change(await bodyOf<T>(response)), headers).catch((error: unknown) => {
    throw hasCode(error, 'precondition_failed') ? changedElsewhere() : error;
  });
}

export const api = {
  get: <T>(path: string): Promise<T> => call('GET', path),
  put: <T>(path: string, body: unknown): Promise<T> => call('PUT', path, body),
  delete: <T>(path: string): Promise<T> => call('DELETE', path),
  post,
  update,
};

/** A template tag that escapes each value as one segment of a path. */
export const apiPath = (parts: TemplateStringsArray, ...values: string[]): string =>
  String.raw(parts, ...values.map(encodeURIComponent));

/** Adds the parameters that have a value. */
export function withQuery(path: string, query: Record<string, string | number | boolean | null | undefined>): string {
  const url = new URL(path, location.origin);
  for (const [name, value] of Object.entries(query)) if ((value ?? '') !== '') url.searchParams.set(name, `${value}`);
  return url.pathname + url.search;
}

export interface Polling {
  /** Default 2000; `false` reads once. A hidden tab does not poll. */
  everyMs?: number | false;
  enabled?: boolean;
}

export function useApi<T>(path: string, { everyMs = 2000, enabled }: Polling = {}): UseQueryResult<T> {
  return useQuery({ queryKey: [path], queryFn: () => api.get<T>(path), refetchInterval: everyMs, enabled });
}

/** Like `useApi`, with null for something that does not exist. */
export function useOptional<T>(path: string, { everyMs = 2000, enabled }: Polling = {}): UseQueryResult<T | null> {
  const queryFn = (): Promise<T | null> =>
    api.get<T>(path).catch((error: unknown) => (isNotFound(error) ? null : Promise.reject(error)));
  return useQuery({ queryKey: [path, 'optional'], queryFn, refetchInterval: everyMs, enabled });
}

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export interface PagedList<Item, Extra = unknown> {
  /** The items of every page read so far. */
  data: Item[] | undefined;
  /** For what a list says besides its items, such as `asOf`. */
  firstPage: (Page<Item> & Extra) | undefined;
  error: Error | null;
  errorUpdateCount: number;
  /** Whether it has been read since the page opened. */
  isFresh: boolean;
  refetch: () => Promise<unknown>;
  /** Undefined on the last page. */
  more: (() => Promise<unknown>) | undefined;
}

export function usePaged<Item, Extra = unknown>(
  path: string,
  { everyMs = 2000, enabled }: Polling = {},
): PagedList<Item, Extra> {
  const { data, error, errorUpdateCount, refetch, hasNextPage, fetchNextPage, isFetchedAfterMount } = useInfiniteQuery({
    queryKey: [path, 'paged'],
    queryFn: ({ pageParam }) => api.get<Page<Item> & Extra>(withQuery(path, { cursor: pageParam })),
    initialPageParam: '',
    getNextPageParam: (page) => page.next,
    // Each poll reads every page, so a long list polls less often.
    refetchInterval: ({ state }) => everyMs && everyMs * (state.data?.pages.length ?? 1),
    enabled,
  });
  const items = data?.pages.flatMap((page) => page.items);
  const more = hasNextPage ? fetchNextPage : undefined;
  const isFresh = isFetchedAfterMount && !error;
  return { data: items, isFresh, firstPage: data?.pages[0], error, errorUpdateCount, refetch, more };
}

/** A change. It stays pending until what is on the screen has been read again. */
export function useAction<Input = void, Result = unknown>(
  action: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  const client = useQueryClient();
  return useMutation({ mutationFn: action, onSuccess: () => client.invalidateQueries() });
}

/** A plain link cannot carry the token, so the file is fetched and then saved. */
export async function download(path: string, fileName: string): Promise<void> {
  const href = URL.createObjectURL(await (await send(path, { signal: null })).blob());
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
