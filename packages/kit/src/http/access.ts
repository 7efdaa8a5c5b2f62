import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Service } from '../core/service.ts';
import { processLog } from '../log.ts';
import { namedValues, setting } from '../settings.ts';
import type { Trace } from '../trace.ts';
import { requireHolder, type ApiKeys } from './api-keys.ts';
import { OPERATOR, type Caller } from './caller.ts';
import { Problem } from '../problem.ts';
import type { Route } from './route.ts';
import { tokenVerifier, type Holder } from './tokens.ts';

/** A service knows only the digests of the others' tokens, so it cannot pass for one of them. */
export const internalCallers = setting(
  {
    /**
     * @setting [none] Each service in another process, as `order=DIGEST,...`, with the SHA-256 of its internal token
     * in hex.
     */
    TIFFIN_INTERNAL_CALLERS: namedValues(z.string().regex(/^[0-9a-f]{64}$/, 'expected a SHA-256 digest in hex')),
  },
  (values) => new Map(values.TIFFIN_INTERNAL_CALLERS.map(([service, digest]) => [digest, service])),
);

const ANONYMOUS: Caller = { role: 'anonymous', roles: [], id: '' };

/** The token's holder, once for each of their roles. */
async function holdersOf(token: string, service: Service, keys: ApiKeys | undefined, trace: Trace): Promise<Holder[]> {
  if (!keys || !token.startsWith(keys.prefix)) {
    const holders = await tokenVerifier(service)(token, processLog(service));
    return holders.filter(({ role }) => role !== keys?.role);
  }
  return [{ role: keys.role, id: await requireHolder(keys, token, service, trace) }];
}

export async function admitCaller(
  { route, service, apiKeys }: { route: Route; service: Service; apiKeys?: ApiKeys },
  authorization: string | undefined,
  trace: Trace,
): Promise<Caller> {
  if ('signed' in route || ('public' in route && !authorization)) return ANONYMOUS;
  const token = authorization?.match(/^Bearer +(\S+)$/i)?.[1];
  if (!token) throw new Problem(401, 'missing_token', 'Send a token in the header "Authorization: Bearer".');

  if ('services' in route) {
    const peer = internalCallers(service).get(hash('sha256', token));
    if (!peer) throw new Problem(401, 'invalid_token', 'The token belongs to no service.');
    if (route.services !== 'any' && !route.services.includes(peer))
      throw new Problem(403, 'forbidden', `${peer} may not read this.`);
    return { role: 'service', roles: ['service'], id: peer };
  }

  const callers = await holdersOf(token, service, apiKeys, trace);
  const allowed = new Set([OPERATOR, ...('public' in route ? callers.map(({ role }) => role) : route.roles)]);
  const admitted = [...allowed].flatMap((role) => callers.find((candidate) => candidate.role === role) ?? []);
  if (admitted[0]) return { ...admitted[0], roles: admitted.map(({ role }) => role) };
  if ('public' in route) return ANONYMOUS;
  throw new Problem(403, 'forbidden', `This call needs the role ${[...allowed].join(' or ')}.`);
}
