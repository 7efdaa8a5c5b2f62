import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { Problem } from '../problem.ts';
import type { Service } from '../core/service.ts';
import type { Trace } from '../trace.ts';
import { takeFromBucket } from './rate-limit.ts';

/** Bearer tokens that the installation issues itself, beside the identity provider's. */
export interface ApiKeys {
  /** A token that starts with this is a key. */
  readonly prefix: string;
  /** The role of a key's holder. A route that does not list it refuses keys, and no JWT can claim it. */
  readonly role: string;
  /** The holder's ID, or null if no key has this SHA-256 digest. It is asked on every request. */
  holderOf(service: Service, digest: string, trace: Trace): Promise<string | null>;
}

/** The digests of keys that were good at their latest use. */
const proven = new LRUCache<string, true>({ max: 50_000 });

/** Finding a holder costs a query, so all keys that have not proved good share one rate limit. */
export async function requireHolder(keys: ApiKeys, key: string, service: Service, trace: Trace): Promise<string> {
  const digest = hash('sha256', key);
  if (!proven.has(digest)) takeFromBucket('unproven keys', service.env);
  const id = await keys.holderOf(service, digest, trace);
  if (id === null) {
    proven.delete(digest);
    throw new Problem(401, 'invalid_token', 'The API key does not exist, or has been revoked.');
  }
  proven.set(digest, true);
  return id;
}
