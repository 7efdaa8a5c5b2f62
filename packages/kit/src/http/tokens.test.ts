import { SignJWT, UnsecuredJWT, exportJWK, generateKeyPair } from 'jose';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { tokenVerifier } from './tokens.ts';

const { privateKey, publicKey } = await generateKeyPair('RS256');
const keySet = JSON.stringify({ keys: [await exportJWK(publicKey)] });
const base = { TIFFIN_JWT_ISSUER: 'issuer', TIFFIN_JWT_AUDIENCE: 'tiffin' };
const verify = tokenVerifier({ env: { ...base, TIFFIN_JWKS: keySet } });
const claims = { iss: 'issuer', aud: 'tiffin', sub: '7', role: 'store', exp: Math.floor(Date.now() / 1000) + 3600 };
const sign = (changes = {}, key = privateKey, alg = 'RS256') =>
  new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg }).sign(key);

test('a good token gives its role and subject', async () => {
  expect(await verify(await sign())).toEqual([{ role: 'store', id: '7' }]);
});

test.each([
  ['another issuer', () => sign({ iss: 'other' })],
  ['another audience', () => sign({ aud: 'other' })],
  ['an expiry in the past', () => sign({ exp: 1 })],
  ['no expiry', () => sign({ exp: undefined })],
  ['no subject', () => sign({ sub: undefined })],
  ['another key', async () => sign({}, (await generateKeyPair('RS256')).privateKey)],
  ['a shared-secret algorithm', () => sign({}, new TextEncoder().encode(keySet), 'HS256')],
  ['no signature', async () => new UnsecuredJWT(claims).encode()],
])('a token with %s is refused', async (_, token) => {
  await expect(verify(await token())).rejects.toMatchObject({ status: 401 });
});

test("keys come from the issuer's URL, and an issuer that is down is not the caller's fault", async () => {
  let status = 500;
  const server = createServer((_, response) => response.writeHead(status, { connection: 'close' }).end(keySet));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const TIFFIN_JWKS_URL = `http://127.0.0.1:${server.address().port}`;
    const remote = tokenVerifier({ env: { ...base, TIFFIN_JWKS_URL, TIFFIN_JWT_ROLE_CLAIM: 'realm_access.roles' } });
    const token = await sign({ realm_access: { roles: ['rider', 'customer'] } });
    await expect(remote(token)).rejects.toMatchObject({ status: 503 });
    status = 200;
    expect((await remote(token)).map(({ role }) => role)).toEqual(['rider', 'customer']);
  } finally {
    server.close();
  }
});
