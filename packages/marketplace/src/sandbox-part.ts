import { join } from 'node:path';
import { currency } from '@tiffin/contracts';
import { GATEWAY } from '@tiffin/launcher';
import { ownPart, type Plan, type StandIns } from '@tiffin/stack';
import { localUrl, LOOPBACK } from '@tiffin/system';

/** The sandbox as a part of a local stack, and the settings that lead the services to it. */
export function sandboxOf({ dataFolder, ports, secrets, userEnv }: Plan): StandIns {
  const env = {
    TIFFIN_CURRENCY: currency({ env: userEnv }),
    TIFFIN_HOST: LOOPBACK,
    TIFFIN_PORT: String(ports.standIn),
    TIFFIN_SANDBOX_DATA: join(dataFolder, 'sandbox'),
    TIFFIN_SANDBOX_KEY: secrets.sandboxKey,
    TIFFIN_SANDBOX_WEBHOOK_URL: `${localUrl(ports.public)}/api/payments/webhook`,
    TIFFIN_SANDBOX_WEBHOOK_SECRET: secrets.sandboxWebhookSecret,
  };
  return {
    parts: [{ ...ownPart('sandbox', ports.standIn, ['sandbox'], '/healthz'), tier: 'middle', env }],
    settingsOf: (services) => ({
      ...(services.includes(GATEWAY) && { TIFFIN_SANDBOX_URL: localUrl(ports.standIn) }),
      TIFFIN_STRIPE_URL: localUrl(ports.standIn),
      TIFFIN_STRIPE_KEY: secrets.sandboxKey,
      TIFFIN_STRIPE_WEBHOOK_SECRET: secrets.sandboxWebhookSecret,
    }),
    stripeKey: secrets.sandboxKey,
  };
}
