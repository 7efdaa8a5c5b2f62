import { createECDH, hash } from 'node:crypto';
import { resolve } from 'node:path';
import { isRunFolder, readSecrets, type Secrets } from './secrets.ts';

const ALGORITHM = 'ES256';
const ISSUER = 'tiffin-local';
const AUDIENCE = 'tiffin';
const LIFETIME = '7d';

type SigningKey = Secrets['signingKey'];

/** A chart can generate a random string and keep it, so a trial's key is made from one. */
export function keyFromSecret(secret: string): SigningKey {
  const d = hash('sha256', secret, 'buffer');
  const curve = createECDH('prime256v1');
  curve.setPrivateKey(d);
  const point = curve.getPublicKey();
  const [x, y] = [point.subarray(1, 33).toString('base64url'), point.subarray(33).toString('base64url')];
  return { kty: 'EC', crv: 'P-256', x, y, d: d.toString('base64url'), kid: hash('sha256', point).slice(0, 16) };
}

export function publicKeySet({ kty, crv, x, y, kid }: SigningKey): string {
  return JSON.stringify({ keys: [{ kty, crv, x, y, kid, alg: ALGORITHM, use: 'sig' }] });
}

/** The settings that make a service accept the tokens of `mintToken`. */
export function tokenSettings({ signingKey }: Secrets): NodeJS.ProcessEnv {
  return { TIFFIN_JWT_ISSUER: ISSUER, TIFFIN_JWT_AUDIENCE: AUDIENCE, TIFFIN_JWKS: publicKeySet(signingKey) };
}

function signingKeyOf(dataFolder: string): SigningKey {
  const key = readSecrets(dataFolder)?.signingKey;
  if (key) return key;
  if (isRunFolder(dataFolder))
    throw new Error(`tiffin run, in ${resolve(dataFolder)}, accepts only the tokens of your OIDC provider.`);
  const secret = process.env.TIFFIN_SIGNING_SECRET;
  if (secret) return keyFromSecret(secret);
  throw new Error(`${resolve(dataFolder)} holds no stack. Run tiffin up first, or name its folder with --data.`);
}

/** Signs a token for the stack in `dataFolder`, which need not be running, or else with TIFFIN_SIGNING_SECRET. */
export async function mintToken(
  dataFolder: string,
  role: string,
  subject: string,
  lifetime = LIFETIME,
): Promise<string> {
  const key = signingKeyOf(dataFolder);
  // Every command loads this package, and most sign nothing.
  const { importJWK, SignJWT } = await import('jose');
  return new SignJWT({ role })
    .setProtectedHeader({ alg: ALGORITHM, kid: key.kid })
    .setSubject(subject)
    .setIssuer(ISSUER)
    .setAudience(AUDIENCE)
    .setIssuedAt()
    .setExpirationTime(lifetime)
    .sign(await importJWK({ ...key }, ALGORITHM));
}
