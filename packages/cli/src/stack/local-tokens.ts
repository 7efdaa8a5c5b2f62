import { resolve } from 'node:path';
import { importJWK, SignJWT } from 'jose';
import type { Role } from './roles.ts';
import { readSecrets, type Secrets } from './secrets.ts';

const ALGORITHM = 'ES256';
const ISSUER = 'tiffin-local';
const AUDIENCE = 'tiffin';
const LIFETIME = '7d';

/** The settings that make a service accept the tokens of `mintToken`. */
export function tokenSettings({ signingKey: { kty, crv, x, y, kid } }: Secrets): NodeJS.ProcessEnv {
  return {
    TIFFIN_JWT_ISSUER: ISSUER,
    TIFFIN_JWT_AUDIENCE: AUDIENCE,
    TIFFIN_JWKS: JSON.stringify({ keys: [{ kty, crv, x, y, kid, alg: ALGORITHM, use: 'sig' }] }),
  };
}

/** Signs a token for the stack in `dataFolder`, which need not be running. */
export async function mintToken(dataFolder: string, role: Role, subject: string): Promise<string> {
  const key = readSecrets(dataFolder)?.signingKey;
  if (!key)
    throw new Error(`${resolve(dataFolder)} holds no stack. Run tiffin up first, or name its folder with --data.`);
  return new SignJWT({ role })
    .setProtectedHeader({ alg: ALGORITHM, kid: key.kid })
    .setSubject(subject)
    .setIssuer(ISSUER)
    .setAudience(AUDIENCE)
    .setIssuedAt()
    .setExpirationTime(LIFETIME)
    .sign(await importJWK({ ...key }, ALGORITHM));
}
