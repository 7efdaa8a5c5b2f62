import { createHash } from 'node:crypto';
import { ApiError, invalidRequest } from './api-error.ts';
import type { Params } from './params.ts';

const KEY_LIFETIME_MS = 24 * 60 * 60 * 1000;
const MAX_KEY_LENGTH = 255;

export interface Answer {
  status: number;
  body: object;
}

export interface KeyedAnswer extends Answer {
  key: string;
  fingerprint: string;
  at: number;
}

export function fingerprintOf(path: string, params: Params): string {
  return createHash('sha256').update(`${path}?${params.canonical()}`).digest('base64url').slice(0, 22);
}

/** The first answer given under each key, for 24 hours. */
export class IdempotencyKeys {
  readonly #answers = new Map<string, KeyedAnswer>();
  readonly #inProgress = new Set<string>();

  /** The answer to replay, if there is one. Throws when the key may not be used for this request. */
  recall(key: string, fingerprint: string): Answer | undefined {
    if (key.length > MAX_KEY_LENGTH)
      throw invalidRequest(`An idempotency key has at most ${MAX_KEY_LENGTH} characters.`);
    if (this.#inProgress.has(key)) {
      throw new ApiError(409, {
        type: 'invalid_request_error',
        code: 'idempotency_key_in_use',
        message: `Another request with the idempotency key '${key}' is in progress. Try again later.`,
      });
    }
    const first = this.#answers.get(key);
    if (!first || expired(first)) return undefined;
    if (first.fingerprint === fingerprint) return first;
    throw new ApiError(400, {
      type: 'idempotency_error',
      message: `The idempotency key '${key}' was first used with other parameters or on another endpoint.`,
    });
  }

  remember(answer: KeyedAnswer): void {
    if (!expired(answer)) this.#answers.set(answer.key, answer);
  }

  begin(key: string): void {
    this.#inProgress.add(key);
  }

  end(key: string): void {
    this.#inProgress.delete(key);
  }

  forgetExpired(): void {
    for (const [key, answer] of this.#answers) if (expired(answer)) this.#answers.delete(key);
  }

  forgetAll(): void {
    this.#answers.clear();
  }
}

function expired(answer: KeyedAnswer): boolean {
  return Date.now() - answer.at >= KEY_LIFETIME_MS;
}
