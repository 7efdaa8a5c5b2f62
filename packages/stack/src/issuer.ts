import { once } from 'node:events';
import { keyFromSecret, publicKeySet } from '@tiffin/data-folder';
import { listen, portSchema, readSettings } from '@tiffin/kit';
import { z } from 'zod';

const signingSecret = z.string().min(32, 'must have at least 32 random characters');

/** Answers every request with the public key. Tokens come only from `tiffin token`, run where the secret is. */
export async function issuer(): Promise<void> {
  const settings = readSettings(
    {
      TIFFIN_PORT: portSchema,
      /** @setting [none] For a trial: `tiffin issuer` serves its public key, and `tiffin token` signs with it. */
      TIFFIN_SIGNING_SECRET: signingSecret,
    },
    process.env,
  );
  const keys = publicKeySet(keyFromSecret(settings.TIFFIN_SIGNING_SECRET));
  const stop = await listen(process.env, settings.TIFFIN_PORT, (_, response) => {
    response.setHeader('content-type', 'application/json').end(keys);
  });
  console.log(`Serving the public key on port ${settings.TIFFIN_PORT}`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await stop();
}
