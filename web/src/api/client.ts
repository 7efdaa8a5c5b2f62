import { currentIdentity, endSession } from '../session/session.ts';
import { noteAnswer } from './connection.ts';
import { ApiProblem, hasCode, isNotFound } from './problem.ts';
import type { Problem } from './schema.d.ts';
import { keyFor, noteCarriedOut } from './unanswered.ts';
import type { Answer, ApiUrl, Body, BodyArgument, PathWith } from './url.ts';

function unreachable(): never {
  throw new ApiProblem({ status: 0, code: 'unreachable', detail: 'Tiffin cannot be reached.' });
}

type Options = Omit<RequestInit, 'headers'> & { headers?: Record<string, string> };

/** Fetches as the role whose screen is open, if signed in. Throws an ApiProblem unless the call succeeded. */
async function send(path: string, init: Options = {}): Promise<Response> {
  const identity = currentIdentity();
  const headers = { ...init.headers, ...(identity && { authorization: `Bearer ${identity.token}` }) };
  const response = await fetch(path, { signal: AbortSignal.timeout(30_000), ...init, headers }).catch(unreachable);
  noteAnswer();
  if (response.ok) return response;
  const { status } = response;
  if (status === 401 && !identity)
    throw new ApiProblem({ status, code: 'missing_token', detail: 'You are signed out.' });
  const body = (await response.json().catch(() => ({}))) as Partial<Problem>;
  const problem = new ApiProblem({ code: 'unknown', detail: `Tiffin answered ${status}.`, ...body, status });
  if (status === 401 && currentIdentity()?.token === identity?.token) {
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
async function post<P extends PathWith<'post'>>(
  url: ApiUrl<P>,
  ...[body]: BodyArgument<P, 'post'>
): Promise<Answer<P, 'post'>> {
  const key = keyFor(url);
  try {
    const answer = await call<Answer<P, 'post'>>('POST', url, body, { 'idempotency-key': key });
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

/** Reads something together with its ETag. */
async function read<P extends PathWith<'get'>>(url: ApiUrl<P>): Promise<{ value: Answer<P>; etag: string }> {
  const response = await send(url);
  const etag = response.headers.get('etag');
  if (!etag) throw new Error('The answer has no ETag, so it cannot be changed safely. A proxy may have removed it.');
  return { value: await bodyOf(response), etag };
}

const UPDATE_ATTEMPTS = 4;

/** Changes what is stored now. If another change comes in between, `change` is called again with the result of that. */
async function update<P extends PathWith<'get'> & PathWith<'put'>>(
  url: ApiUrl<P>,
  change: (stored: Answer<P>) => Body<P, 'put'>,
): Promise<Answer<P, 'put'>> {
  for (let attempt = 1; ; attempt++) {
    const { value, etag } = await read(url);
    try {
      return await call<Answer<P, 'put'>>('PUT', url, change(value), { 'if-match': etag });
    } catch (error) {
      if (!hasCode(error, 'precondition_failed') || attempt === UPDATE_ATTEMPTS) throw error;
    }
  }
}

interface JsonResponse<Value> extends Response {
  json(): Promise<Value>;
}

export const api = {
  get: <P extends PathWith<'get'>>(url: ApiUrl<P>): Promise<Answer<P>> => call('GET', url),
  /** A GET whose caller needs the headers, a stream or a timeout of its own. */
  fetch: <P extends PathWith<'get'>>(
    url: ApiUrl<P>,
    options?: Pick<Options, 'headers' | 'signal'>,
  ): Promise<JsonResponse<Answer<P>>> => send(url, options),
  put: <P extends PathWith<'put'>>(url: ApiUrl<P>, body: Body<P, 'put'>): Promise<Answer<P, 'put'>> =>
    call('PUT', url, body),
  /** A PUT that changes nothing that exists. */
  create: <P extends PathWith<'put'>>(url: ApiUrl<P>, body: Body<P, 'put'>): Promise<Answer<P, 'put'>> =>
    call('PUT', url, body, { 'if-none-match': '*' }),
  /** Sends the file's bytes as they are, unless what it replaces no longer has this ETag. */
  putCsv: async <P extends PathWith<'put'>>(url: ApiUrl<P>, body: Blob, etag: string): Promise<Answer<P, 'put'>> =>
    bodyOf(await send(url, { method: 'PUT', body, headers: { 'content-type': 'text/csv', 'if-match': etag } })),
  patch: <P extends PathWith<'patch'>>(url: ApiUrl<P>, body: Body<P, 'patch'>): Promise<Answer<P, 'patch'>> =>
    call('PATCH', url, body),
  /** What is gone already counts as deleted, so it can be repeated after a lost answer. */
  delete: (url: ApiUrl<PathWith<'delete'>>): Promise<unknown> =>
    call('DELETE', url).catch((error: unknown) => (isNotFound(error) ? undefined : Promise.reject(error))),
  /** A POST that changes nothing, such as a quote, and so needs no Idempotency-Key. */
  ask: <P extends PathWith<'post'>>(url: ApiUrl<P>, body: Body<P, 'post'>): Promise<Answer<P, 'post'>> =>
    call('POST', url, body),
  post,
  /** A POST whose caller keeps the Idempotency-Key. */
  postWithKey: <P extends PathWith<'post'>>(
    url: ApiUrl<P>,
    body: Body<P, 'post'>,
    key: string,
  ): Promise<Answer<P, 'post'>> => call('POST', url, body, { 'idempotency-key': key }),
  read,
  update,
};

/** A plain link cannot carry the token, so the file is fetched and then saved. */
export async function download(url: ApiUrl<PathWith<'get'>>, fileName: string): Promise<void> {
  const href = URL.createObjectURL(await (await send(url, { signal: null })).blob());
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
