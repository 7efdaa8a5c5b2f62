import { createLocalJWKSet, createRemoteJWKSet, errors, jwtVerify, type JSONWebKeySet, type JWTPayload } from 'jose';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Logger } from '../log.ts';
import { StartRefused, setting } from '../settings.ts';
import type { Caller } from './caller.ts';
import { discoveredKeys, webUrl } from './issuer.ts';
import { Problem, unavailable } from '../problem.ts';

const ALGORITHMS = ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512', 'ES256', 'ES384', 'ES512', 'EdDSA'];
/** Bounds how long a token outlives the removal of its key. */
const CACHE_MS = 60_000;
/** How far the issuer's clock may be from ours. */
const CLOCK_TOLERANCE_SECONDS = 30;
const LOG_EVERY_MS = 10_000;

const inlineKeys = z.string().transform((text, context) => {
  try {
    return createLocalJWKSet(JSON.parse(text) as JSONWebKeySet);
  } catch {
    context.addIssue('expected a JSON Web Key Set');
    return z.NEVER;
  }
});

/** One audience, or several with commas between. The first is the one to ask an issuer for. */
export const audienceList = z
  .string()
  .transform((text) => text.split(',').map((audience) => audience.trim()))
  .refine((audiences) => !audiences.includes(''), 'expected names, separated by commas');

/** A string or a list. The claim's whole name is tried first, since Auth0's have dots, and then as a dotted path. */
function rolesIn(payload: JWTPayload, claim: string): string[] {
  const value = payload[claim] ?? claim.split('.').reduce<unknown>((at, part) => Object(at)[part], payload);
  return [value].flat().filter((role) => typeof role === 'string');
}

/** Cognito's access tokens have no `aud`, and name the client that they were made for. */
const audiencesOf = ({ aud, token_use: use, client_id: client }: JWTPayload): unknown[] =>
  aud === undefined && use === 'access' ? [client] : [aud].flat();

/** Cognito says so in `token_use`, and Keycloak in `typ`. Elsewhere only the audience tells an ID token apart. */
const isForAnotherUse = ({ token_use: use = 'access', typ }: JWTPayload): boolean =>
  use !== 'access' || ['ID', 'Refresh', 'Offline', 'Logout'].includes(String(typ));

export type Holder = Omit<Caller, 'roles'>;

const refused = (why: string): Problem => new Problem(401, 'invalid_token', `The token was refused: ${why}.`);

/** Checks a bearer token, and gives its holder once for each role that it carries. */
export const tokenVerifier = setting(
  {
    /** @setting The identity provider's URL, exactly as in its tokens' `iss`. */
    TIFFIN_JWT_ISSUER: z.string(),
    /** @setting What a token must be for, with commas between several. `tiffin run` defaults to `tiffin`. */
    TIFFIN_JWT_AUDIENCE: audienceList,
    /** @setting The claim with the roles, a string or a list. Give its whole name, or a dotted path. */
    TIFFIN_JWT_ROLE_CLAIM: z.string().default('role'),
    /** @setting [found by OIDC discovery] Where the issuer's public keys are. */
    TIFFIN_JWKS_URL: webUrl.optional(),
    /** @setting Those keys themselves, as a JSON Web Key Set. */
    TIFFIN_JWKS: inlineKeys.optional(),
  },
  (values): ((token: string, log?: Logger) => Promise<Holder[]>) => {
    const { TIFFIN_JWT_ISSUER: issuer, TIFFIN_JWT_AUDIENCE: audiences, TIFFIN_JWKS_URL: keysUrl } = values;
    if (!keysUrl && !values.TIFFIN_JWKS && !webUrl.safeParse(issuer).success)
      throw new StartRefused(
        "TIFFIN_JWT_ISSUER must be the provider's URL, unless TIFFIN_JWKS_URL or TIFFIN_JWKS is set",
      );
    const keys = keysUrl ? createRemoteJWKSet(new URL(keysUrl)) : (values.TIFFIN_JWKS ?? discoveredKeys(issuer));
    const checks = {
      issuer,
      algorithms: ALGORITHMS,
      requiredClaims: ['exp', 'sub'],
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    };
    const verified = new LRUCache<string, { callers: Holder[]; until: number }>({ max: 10_000, ttl: CACHE_MS });
    let quietUntil = 0;

    return async (token, log) => {
      const known = verified.get(token);
      if (known && Date.now() < known.until) return known.callers;
      const { payload } = await jwtVerify(token, keys, checks).catch((error: unknown) => {
        // jose reports a key set that it could not fetch with its base class or a network error.
        if (error instanceof errors.JOSEError && !/GENERIC|JWKS_(TIMEOUT|INVALID)/.test(error.code))
          throw refused(error.message);
        if (performance.now() >= quietUntil) {
          quietUntil = performance.now() + LOG_EVERY_MS;
          log?.error({ err: error }, "the token issuer's keys cannot be read");
        }
        throw unavailable("The token issuer's key set");
      });
      if (isForAnotherUse(payload)) throw refused('it is not an access token');
      if (!audiences.some((audience) => audiencesOf(payload).includes(audience)))
        throw refused(`its audience is not ${audiences.join(' or ')}`);
      const { sub: id, exp = 0 } = payload;
      if (typeof id !== 'string' || !/^[^\p{Cc}\p{Cs}]{1,255}$/u.test(id))
        throw refused('its subject is not a usable ID');
      const callers = rolesIn(payload, values.TIFFIN_JWT_ROLE_CLAIM).map((role) => ({ role, id }));
      verified.set(token, { callers, until: exp * 1000 });
      return callers;
    };
  },
);
