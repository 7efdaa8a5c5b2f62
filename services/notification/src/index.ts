import { currency, timeZone } from '@tiffin/contracts';
import { defineService } from '@tiffin/kit';
import { storeKeys } from '@tiffin/store-access';
import { mailer, sayIfMailIsOff } from './mail/mailer.ts';
import { countMail, sendMail } from './mail/send-mail.ts';
import { pruneLogs } from './prune-logs.ts';
import { subscriptions } from './subscriptions.ts';
import { isAllowedHost } from './webhooks/address.ts';
import { deliverWebhook } from './webhooks/deliver.ts';
import { webhookRoutes } from './webhooks/routes.ts';

export default defineService({
  name: 'notification',
  migrations: new URL('../migrations', import.meta.url),
  settings: [isAllowedHost, mailer, timeZone],
  pinned: { TIFFIN_CURRENCY: currency },
  apiKeys: storeKeys,
  routes: webhookRoutes,
  subscriptions,
  calls: [deliverWebhook, sendMail],
  jobs: [pruneLogs, sayIfMailIsOff],
  metrics: [countMail],
});
