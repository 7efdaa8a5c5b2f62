import { decodeJwt } from 'jose';
import { config } from '../config.ts';

/** In the order in which they touch an order. */
export const ROLES = ['customer', 'store', 'rider', 'operator'] as const;
export type Role = (typeof ROLES)[number];

export interface Identity {
  role: Role;
  id: string;
  token: string;
}

/** Decides only which screens to offer: the services check the token. Throws if it is of no use here. */
export function identitiesIn(token: string): Identity[] {
  const claims = claimsOf(token);
  const { roleClaim } = config();
  const value = claims[roleClaim] ?? roleClaim.split('.').reduce<unknown>((at, part) => Object(at)[part], claims);
  const roles = ROLES.filter((role) => [value].flat().includes(role));
  const id = claims.sub;
  if (!id) throw new Error('The token has no subject.');
  if (roles.length === 0)
    throw new Error(`This account has no role in Tiffin. Its claim "${roleClaim}" needs one of: ${ROLES.join(', ')}.`);
  return roles.map((role) => ({ role, id, token }));
}

function claimsOf(token: string): ReturnType<typeof decodeJwt> {
  try {
    return decodeJwt(token);
  } catch {
    throw new Error('The token is not a JWT.');
  }
}
