import { once } from 'node:events';
import { currency } from '@tiffin/contracts';
import { readSettings } from '@tiffin/kit';
import { startSandbox } from '@tiffin/sandbox';
import { exitWithParent, LOOPBACK } from '@tiffin/system';
import { z } from 'zod';

const text = z.string().min(1);

function readWebhook(url: string | undefined): { url: string; secret: string } | undefined {
  if (!url) return undefined;
  return {
    url,
    secret: readSettings(
      {
        /** @setting [none] Signs the sandbox's webhooks. Required with their URL. */
        TIFFIN_SANDBOX_WEBHOOK_SECRET: text,
      },
      process.env,
    ).TIFFIN_SANDBOX_WEBHOOK_SECRET,
  };
}

export async function sandbox(): Promise<void> {
  exitWithParent();
  const settings = readSettings(
    {
      TIFFIN_HOST: text.default(LOOPBACK),
      TIFFIN_PORT: z.coerce.number().int().min(0).max(65_535),
      /** @setting The folder of the sandbox's journal. */
      TIFFIN_SANDBOX_DATA: text,
      /** @setting The secret key that the sandbox accepts. */
      TIFFIN_SANDBOX_KEY: text,
      /** @setting Where the sandbox sends its webhooks. */
      TIFFIN_SANDBOX_WEBHOOK_URL: z.url({ protocol: /^https?$/ }).optional(),
    },
    process.env,
  );
  const server = await startSandbox({
    host: settings.TIFFIN_HOST,
    port: settings.TIFFIN_PORT,
    dataDir: settings.TIFFIN_SANDBOX_DATA,
    secretKey: settings.TIFFIN_SANDBOX_KEY,
    currency: process.env['TIFFIN_CURRENCY'] ? currency({ env: process.env }) : undefined,
    webhook: readWebhook(settings.TIFFIN_SANDBOX_WEBHOOK_URL),
  });
  console.log(`The sandbox is listening at ${server.url}`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await server.close();
}
