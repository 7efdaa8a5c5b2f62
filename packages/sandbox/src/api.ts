import type { Account } from './account.ts';
import { ApiError, invalidRequest, ParameterError } from './api-error.ts';
import { parseFaults, strikes } from './faults.ts';
import { type Answer, fingerprintOf } from './idempotency.ts';
import { Params } from './params.ts';
import { RATE_LIMITED } from './rate-limits.ts';
import { findRoute } from './routes.ts';

export interface ApiRequest {
  method: string;
  path: string;
  /** The body of a POST, or else the query. */
  payload: string;
  idempotencyKey: string | undefined;
}

/** An answer, and what the faults want done with it. */
export interface Outcome extends Answer {
  replayed?: boolean;
  delayMs?: number;
  drop?: boolean;
  /** Called when the answer leaves; until then its idempotency key is in use. */
  done?: () => void;
}

const SERVER_ERROR: Answer = {
  status: 500,
  body: { error: { type: 'api_error', message: 'The sandbox was told to fail this request.' } },
};

/** As Stripe's does, it quotes the end of a key. */
const FORBIDDEN =
  "The provided key 'rk_test_*********************0000' does not have the required permissions for this endpoint.";

/** Carries out one request, start to finish, without yielding: requests never see each other half done. */
export function serve(account: Account, request: ApiRequest): Outcome {
  const { faults } = account;
  const { method, path, payload, idempotencyKey } = request;
  if (method === 'POST' && path === '/sandbox/faults') {
    return { status: 200, body: Object.assign(faults, parseFaults(payload)) };
  }
  const { endpoint, handle } = findRoute(method, path);
  if (payload.trimStart().startsWith('{"')) throw invalidRequest('Send a form, such as amount=500, and not JSON.');
  const params = new Params(payload);
  const run = (): Answer => attempt(account, () => handle(account, params));

  const isApi = path.startsWith('/v1/');
  if (isApi && !account.rateLimits.admits(endpoint, faults.requestsPerSecond)) return RATE_LIMITED;
  if (!isApi || method === 'GET') {
    const answer = run();
    account.commit();
    return { ...answer, delayMs: isApi ? faults.delayMs : 0 };
  }
  if (strikes(faults, 'forbidWrites')) throw invalidRequest(FORBIDDEN, {}, 403);
  const keyed =
    method === 'POST' && idempotencyKey ? { key: idempotencyKey, fingerprint: fingerprintOf(path, params) } : undefined;
  return { ...write(account, run, keyed), delayMs: faults.delayMs, drop: strikes(faults, 'dropReplies') };
}

function write(account: Account, run: () => Answer, keyed: { key: string; fingerprint: string } | undefined): Outcome {
  const first = keyed && account.keys.recall(keyed.key, keyed.fingerprint);
  if (first) return { status: first.status, body: first.body, replayed: true };

  const answer = runUnderFaults(account, run);
  account.commit(keyed && { ...keyed, ...answer, at: Date.now() });
  if (!keyed) return answer;
  account.keys.begin(keyed.key);
  return { ...answer, done: () => account.keys.end(keyed.key) };
}

function runUnderFaults(account: Account, run: () => Answer): Answer {
  if (strikes(account.faults, 'errorsBeforeWrite')) return SERVER_ERROR;
  if (strikes(account.faults, 'errorsWrittenLater')) {
    account.lateWrites.add(() => {
      run();
      account.commit();
    });
    return SERVER_ERROR;
  }
  const answer = run();
  return strikes(account.faults, 'errorsAfterWrite') ? SERVER_ERROR : answer;
}

/** A declined card is the one error that keeps its changes: the intent records the failed attempt. */
function attempt(account: Account, work: () => object): Answer {
  try {
    return { status: 200, body: work() };
  } catch (error) {
    if (!(error instanceof ApiError && error.body.type === 'card_error')) account.discard();
    if (!(error instanceof ApiError) || error instanceof ParameterError) throw error;
    return errorAnswer(error);
  }
}

export function errorAnswer(error: unknown): Answer {
  if (error instanceof ApiError) return { status: error.status, body: { error: error.body } };
  return { status: 500, body: { error: { type: 'api_error', message: `The sandbox failed: ${String(error)}` } } };
}
