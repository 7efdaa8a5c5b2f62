import { createLocalJWKSet, createRemoteJWKSet, errors, jwtVerify, type JSONWebKeySet, type JWTPayload } from 'jose';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { StartRefused, setting } from '../settings.ts';
import type { Caller } from './caller.ts';
import { Problem, unavailable } from './problem.ts';

const ALGORITHMS = ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512', 'ES256', 'ES384', 'ES512', 'EdDSA'];
/** Bounds how long a token outlives the removal of its key. */
const CACHE_MS = 60_000;

const inlineKeys = z.string().transform((text, context) => {
  try {
    return createLocalJWKSet(JSON.parse(text) as JSONWebKeySet);
  } catch {
    context.addIssue('expected a JSON Web Key Set');
    return z.NEVER;
  }
});

/** The claim is a string or a list, at the top level or under a dotted path such as `realm_access.roles`. */
function rolesIn(payload: JWTPayload, claim: string): string[] {
  const value = payload[claim] ?? claim.split('.').reduce<unknown>((at, part) => Object(at)[part], payload);
  return [value].flat().filter((role) => typeof role === 'string');
}

type Holder = Omit<Caller, 'roles'>;

const refused = (why: string): Problem => new Problem(401, 'invalid_token', `The token was refused: ${why}.`);

/** Checks a bearer token, and gives its holder once for each role that it carries. */
export const tokenVerifier = setting(
  {
    TIFFIN_JWT_ISSUER: z.string(),
    TIFFIN_JWT_AUDIENCE: z.string(),
    TIFFIN_JWT_ROLE_CLAIM: z.string().default('role'),
    TIFFIN_JWKS_URL: z.url({ protocol: /^https?$/ }).optional(),
    TIFFIN_JWKS: inlineKeys.optional(),
  },
  (values): ((token: string) => Promise<Holder[]>) => {
    const keys = values.TIFFIN_JWKS_URL ? createRemoteJWKSet(new URL(values.TIFFIN_JWKS_URL)) : values.TIFFIN_JWKS;
    if (!keys) throw new StartRefused('TIFFIN_JWKS_URL or TIFFIN_JWKS is required');
    const checks = {
      issuer: values.TIFFIN_JWT_ISSUER,
      audience: values.TIFFIN_JWT_AUDIENCE,
      algorithms: ALGORITHMS,
      requiredClaims: ['exp', 'sub'],
    };
    const verified = new LRUCache<string, { callers: Holder[]; until: number }>({ max: 10_000, ttl: CACHE_MS });

    return async (token) => {
      const known = verified.get(token);
      if (known && Date.now() < known.until) return known.callers;
      const { payload } = await jwtVerify(token, keys, checks).catch((error: unknown) => {
        // jose reports a key set that it could not fetch with its base class or a network error.
        const tokensFault = error instanceof errors.JOSEError && !/GENERIC|JWKS_(TIMEOUT|INVALID)/.test(error.code);
        throw tokensFault ? refused(error.message) : unavailable("The token issuer's key set");
      });
      const { sub: id, exp = 0 } = payload;
      if (typeof id !== 'string' || !/^[^\p{Cc}\p{Cs}]{1,255}$/u.test(id))
        throw refused('its subject is not a usable ID');
      const callers = rolesIn(payload, values.TIFFIN_JWT_ROLE_CLAIM).map((role) => ({ role, id }));
      verified.set(token, { callers, until: exp * 1000 });
      return callers;
    };
  },
);
