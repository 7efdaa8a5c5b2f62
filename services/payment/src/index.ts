import { currency } from '@tiffin/contracts';
import { defineService } from '@tiffin/kit';
import { storeKeys } from '@tiffin/store-access';
import { auditRoutes } from './audit.ts';
import { challengeTimeout } from './payments/challenge-timeout.ts';
import { commands } from './payments/commands.ts';
import { deleteCustomers } from './customers/customers.ts';
import { disputeGauges, disputeProblem, disputeQueue } from './disputes/queue.ts';
import { failureCounters } from './payments/failures.ts';
import { pruneCheckouts } from './choreography/handlers.ts';
import { paymentRoutes } from './payments/routes.ts';
import { paymentSnapshot } from './snapshots.ts';
import { subscriptions } from './subscriptions.ts';
import { processorCall, recheckTimer } from './payments/update-payment.ts';
import { findFailedRefunds, pruneWebhookEvents, webhookRoute } from './webhooks/webhook.ts';
import { cardProcessor, stripe } from './processor/settings.ts';

export default defineService({
  name: 'payment',
  migrations: new URL('../migrations', import.meta.url),
  settings: [cardProcessor, challengeTimeout],
  pinned: { TIFFIN_CURRENCY: currency },
  apiKeys: storeKeys,
  routes: [...paymentRoutes, disputeQueue, webhookRoute, paymentSnapshot, ...auditRoutes],
  commands,
  subscriptions,
  calls: [processorCall, deleteCustomers],
  timers: [recheckTimer],
  jobs: [findFailedRefunds, pruneWebhookEvents, pruneCheckouts, stripe.shareLimits],
  metrics: [...failureCounters, ...disputeGauges],
  problems: [disputeProblem],
});
