import { currency, timeZone } from '@tiffin/contracts';
import { defineService } from '@tiffin/kit';
import { storeKeys } from '@tiffin/store-access';
import { accountGauge, accountRoute, checkAccount } from './account/check-account.ts';
import { auditRoutes } from './audit/routes.ts';
import { commands, debitBranch } from './credits/commands.ts';
import { creditRoutes } from './credits/routes.ts';
import { largeCredit, smallCredit } from './credits/sagas.ts';
import { twoPhaseFrom } from './credits/start-credit.ts';
import { gauges } from './gauges.ts';
import { problems } from './problems.ts';
import { issueInvoices } from './invoices/issue-invoices.ts';
import { invoiceIssuer } from './invoices/issuer.ts';
import { invoiceRoutes } from './invoices/routes.ts';
import { checkpointTotals } from './ledger/checkpoint.ts';
import { ledgerRoutes } from './ledger/routes.ts';
import { followOnboardings } from './onboarding/follow-onboarding.ts';
import { onboardingRoutes } from './onboarding/routes.ts';
import { publicUrl } from './onboarding/way-back.ts';
import { operatorHolds } from './orders/erasure.ts';
import { completeHolds } from './orders/complete-holds.ts';
import { heldOrders } from './orders/held-orders.ts';
import { payoutTable } from './payouts/payout-table.ts';
import { applyFirstTermsJob } from './stores/apply-first-terms.ts';
import { keptRefunds } from './reconciliation/outside-refunds.ts';
import { recheckPayment } from './reconciliation/recheck-payment.ts';
import { rematchItems } from './reconciliation/match-items.ts';
import { openItems } from './reconciliation/open-item-table.ts';
import { refundLostOrder } from './reconciliation/repairs.ts';
import { exceptionRoutes } from './reconciliation/routes.ts';
import { manualEntryRoutes } from './manual-entries/routes.ts';
import { riderRoutes } from './riders/routes.ts';
import { bankRoutes } from './payouts/bank-payouts.ts';
import { fundPayouts, retryUnfunded } from './payouts/fund-payouts.ts';
import { orderRoutes } from './orders/routes.ts';
import { subscriptions } from './subscriptions.ts';
import { transferCounters } from './payouts/record-transfer.ts';
import { payoutRoutes } from './payouts/routes.ts';
import { shareLimits, stripe } from './stripe.ts';
import { transferCall } from './payouts/transfer-call.ts';
import { finishRuns } from './payouts/finish-runs.ts';
import { nightlyRun } from './runs/nightly-run.ts';
import { runRoutes } from './runs/routes.ts';
import { runSteps } from './runs/run-steps.ts';
import { snapshots } from './snapshots.ts';
import { statementRoutes } from './statements/routes.ts';
import { redateTerms } from './terms/redate-terms.ts';
import { storeRoutes } from './stores/routes.ts';
import { vatBp } from './terms/terms-table.ts';

export default defineService({
  name: 'settlement',
  migrations: new URL('../migrations', import.meta.url),
  isUrgent: false,
  settings: [stripe, timeZone, vatBp, twoPhaseFrom, invoiceIssuer, publicUrl],
  pinned: { TIFFIN_CURRENCY: currency },
  sharedTables: [payoutTable, operatorHolds, keptRefunds, openItems],
  apiKeys: storeKeys,
  routes: [
    ...storeRoutes,
    ...riderRoutes,
    ...onboardingRoutes,
    ...statementRoutes,
    ...invoiceRoutes,
    ...orderRoutes,
    heldOrders,
    ...runRoutes,
    ...payoutRoutes,
    ...bankRoutes,
    ...exceptionRoutes,
    ...manualEntryRoutes,
    accountRoute,
    ...ledgerRoutes,
    ...creditRoutes,
    ...snapshots,
    ...auditRoutes,
  ],
  subscriptions,
  commands,
  sagas: [smallCredit, largeCredit, recheckPayment, refundLostOrder],
  branches: [debitBranch],
  calls: [...runSteps, fundPayouts, transferCall],
  jobs: [
    nightlyRun,
    finishRuns,
    retryUnfunded,
    rematchItems,
    applyFirstTermsJob,
    redateTerms,
    checkAccount,
    shareLimits,
    followOnboardings,
    checkpointTotals,
    completeHolds,
    issueInvoices,
  ],
  metrics: [...gauges, accountGauge, ...transferCounters],
  problems,
});
