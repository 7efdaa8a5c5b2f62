import { paymentCommands } from '@tiffin/contracts';
import { saga } from '@tiffin/kit';

/**
 * Payment compares its record of the order with Stripe's, and events bring here what it finds. Running sagas are
 * stored under these names.
 */
export const recheckPayment = saga<{ orderId: string }>('check-refunds', { version: 1 })
  .begin('holdOrder')
  .pivot('reconcilePayment', paymentCommands.ReconcilePayment);
