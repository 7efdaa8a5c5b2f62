import { once } from 'node:events';
import express from 'express';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';

const { publicKey, privateKey } = await generateKeyPair('ES256');

/** Start a replica with these, so that it accepts the token. */
export const tokenSettings = {
  TIFFIN_JWT_ISSUER: 'test',
  TIFFIN_JWT_AUDIENCE: 'test',
  TIFFIN_JWKS: JSON.stringify({ keys: [await exportJWK(publicKey)] }),
};

export const operatorToken = await new SignJWT({ role: 'operator', sub: 'olive', iss: 'test', aud: 'test' })
  .setProtectedHeader({ alg: 'ES256' })
  .setExpirationTime('1y')
  .sign(privateKey);

/** Serves a replica's routes while `use` runs. */
export async function serving({ router }, use) {
  const server = express().use(router).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    return await use(`http://127.0.0.1:${server.address().port}`);
  } finally {
    server.close().closeAllConnections();
  }
}

/** Makes one request of a replica: a POST if it has a body. */
export const asOperator = (replica, path, body) =>
  serving(replica, async (url) => {
    const headers = { authorization: `Bearer ${operatorToken}` };
    const response = await fetch(url + path, { headers, ...(body && { method: 'POST', body: JSON.stringify(body) }) });
    return { status: response.status, ...(await response.json()) };
  });
