import { hash } from 'node:crypto';
import { isDate } from 'node:util/types';
import type { Request } from 'express';
import { json } from '../database/queries.ts';
import type { Tx } from '../core/tx.ts';
import type { Caller } from './caller.ts';
import { Problem, invalidField } from '../problem.ts';
import type { Route } from './route.ts';

interface IdempotencyKey {
  readonly id: string;
  readonly fingerprint: string;
}

const digest = (...parts: unknown[]): string => hash('sha256', json(parts), 'base64url');

/** `body` has been through its schema, so spacing and the order of fields make no difference. */
export function idempotencyKeyOf(
  route: Route,
  request: Request,
  caller: Caller,
  body: unknown,
): IdempotencyKey | undefined {
  if (route.method !== 'POST' || !('roles' in route)) return undefined;
  const key = request.get('idempotency-key');
  if (!key && !route.requiresIdempotencyKey) return undefined;
  if (!key || key.length > 255) {
    throw invalidField('Idempotency-Key', 'must be sent as a header of 1 to 255 characters, the same on a retry');
  }
  return { id: digest(caller.role, caller.id, key), fingerprint: digest(route.path, request.params, body) };
}

/** JSON has no dates, and the rows of a query do. */
const DATE = 'kit.date';

function markDate(this: Record<string, unknown>, field: string, value: unknown): unknown {
  return isDate(this[field]) ? { [DATE]: value } : value;
}

const readDate = (_: string, value: unknown): unknown =>
  value && typeof value === 'object' && DATE in value ? new Date(String(value[DATE])) : value;

const readResult = (stored: string): unknown => (JSON.parse(stored, readDate) as { value: unknown }).value;

/**
 * Makes the change and stores its result, or gives the stored one. The transaction must hold `key.id`. The first
 * request also gets the result as it is stored, so that a repeat cannot fail where that one did not.
 */
export async function once<Result>(tx: Tx, key: IdempotencyKey, change: (tx: Tx) => Promise<Result>): Promise<Result> {
  const earlier = await tx.first<{ fingerprint: string; result: string }>`
    select fingerprint, result::text from kit.idempotency_keys where id = ${key.id}`;
  if (earlier?.fingerprint === key.fingerprint) return readResult(earlier.result) as Result;
  if (earlier) {
    throw new Problem(422, 'idempotency_key_reused', 'This Idempotency-Key was used for a different request.');
  }
  const result = JSON.stringify({ value: await change(tx) }, markDate);
  // A clock that is far behind would make the key look old, so it is dated no earlier than pruning has come.
  await tx.one`
    insert into kit.idempotency_keys (id, fingerprint, result, created_at)
    values (${key.id}, ${key.fingerprint}, ${result},
            greatest(now(), (select ceiling - interval '1 hour' from kit.prune_clock where id = 1)))`;
  return readResult(result) as Result;
}
