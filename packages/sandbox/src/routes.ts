import type { Account } from './account.ts';
import { createAccountLink, expireAccountLink, openAccountLink, submitOnboarding } from './account-links.ts';
import { invalidRequest } from './api-error.ts';
import { connectedAccount, createConnectedAccount, moveToStage } from './connected-accounts.ts';
import { createCustomer, deleteCustomer, retrieveCustomer } from './customers.ts';
import * as disputes from './disputes.ts';
import { expand } from './expand.ts';
import { adjustBalance, releaseFunds, setAvailable } from './funds.ts';
import type { Params } from './params.ts';
import * as intents from './payment-intents.ts';
import { attachPaymentMethod, createPaymentMethod } from './payment-methods.ts';
import { balanceOf, platformOf, setPlatform } from './platform.ts';
import { createRefund, failRefund, settleRefund } from './refunds.ts';
import { PLATFORM_ID } from './resources.ts';
import { search } from './search.ts';
import { createTransfer, reverseTransfer } from './transfers.ts';

type Handler = (account: Account, params: Params, id: string) => object;

/** A read whose answer takes `expand[]`. */
function expanding(read: Handler): Handler {
  return (account, params, id) => expand(account, params, read(account, params, id));
}

const routes: Record<string, Handler> = {
  'GET /v1/account': platformOf,

  'POST /v1/accounts': createConnectedAccount,
  'GET /v1/accounts': (account, params) => account.connectedAccounts.list(params),
  'GET /v1/accounts/:id': (account, _, id) =>
    id === PLATFORM_ID ? platformOf(account) : connectedAccount(account, id),
  'POST /v1/account_links': createAccountLink,

  'GET /v1/balance': balanceOf,
  'GET /v1/balance_transactions': expanding((account, params) => account.transactions.list(params)),
  'GET /v1/balance_transactions/:id': expanding((account, _, id) => account.transactions.get(id)),

  'POST /v1/customers': createCustomer,
  'GET /v1/customers': (account, params) => account.customers.list(params),
  'GET /v1/customers/search': (account, params) => search(account.customers.all(), params, account.faults.searchLagMs),
  'GET /v1/customers/:id': (account, _, id) => retrieveCustomer(account, id),
  'DELETE /v1/customers/:id': (account, _, id) => deleteCustomer(account, id),

  'POST /v1/payment_methods': createPaymentMethod,
  'GET /v1/payment_methods/:id': (account, _, id) => account.paymentMethods.get(id),
  'POST /v1/payment_methods/:id/attach': attachPaymentMethod,

  'POST /v1/payment_intents': intents.createIntent,
  'GET /v1/payment_intents': (account, params) => account.paymentIntents.list(params),
  'GET /v1/payment_intents/search': (account, params) =>
    search(account.paymentIntents.all(), params, account.faults.searchLagMs),
  'GET /v1/payment_intents/:id': (account, _, id) => account.paymentIntents.get(id),
  'POST /v1/payment_intents/:id/confirm': intents.confirmIntent,
  'POST /v1/payment_intents/:id/capture': intents.captureIntent,
  'POST /v1/payment_intents/:id/cancel': intents.cancelIntent,

  'POST /v1/refunds': createRefund,
  'GET /v1/refunds': expanding((account, params) => account.refunds.list(params)),
  'GET /v1/refunds/:id': expanding((account, _, id) => account.refunds.get(id)),

  'GET /v1/disputes': expanding((account, params) => account.disputes.list(params)),
  'GET /v1/disputes/:id': expanding((account, _, id) => account.disputes.get(id)),

  'POST /v1/transfers': createTransfer,
  'GET /v1/transfers': (account, params) => account.transfers.list(params),
  'GET /v1/transfers/:id': (account, _, id) => account.transfers.get(id),
  'POST /v1/transfers/:id/reversals': reverseTransfer,
  'GET /v1/transfers/:id/reversals': (account, params, id) =>
    account.reversals.list(params, { transfer: account.transfers.get(id).id }),

  'GET /v1/events': (account, params) => account.events.list(params),
  'GET /v1/events/:id': (account, _, id) => account.events.get(id),

  'POST /sandbox/payment_intents/:id/authenticate': (account, _, id) => intents.passAuthentication(account, id),
  'POST /sandbox/payment_intents/:id/fail_authentication': (account, _, id) => intents.failAuthentication(account, id),
  'POST /sandbox/challenge': intents.answerChallenge,
  'POST /sandbox/payment_intents/:id/expire': (account, _, id) => intents.expireHold(account, id),
  'POST /sandbox/refunds/:id/settle': (account, _, id) => settleRefund(account, id),
  'POST /sandbox/refunds/:id/fail': (account, _, id) => failRefund(account, id),
  'POST /sandbox/payment_intents/:id/dispute': disputes.disputeIntent,
  'POST /sandbox/disputes/:id/win': (account, _, id) => disputes.winDispute(account, id),
  'POST /sandbox/disputes/:id/lose': (account, _, id) => disputes.loseDispute(account, id),
  'POST /sandbox/disputes/:id/escalate': (account, _, id) => disputes.escalateInquiry(account, id),
  'POST /sandbox/disputes/:id/close': (account, _, id) => disputes.closeInquiry(account, id),
  'POST /sandbox/balance': setAvailable,
  'POST /sandbox/release_funds': releaseFunds,
  'POST /sandbox/adjustments': adjustBalance,
  'POST /sandbox/account': setPlatform,
  'POST /sandbox/accounts/:id/verify': (account, _, id) => moveToStage(account, id, 'verified'),
  'POST /sandbox/accounts/:id/restrict': (account, _, id) => moveToStage(account, id, 'restricted'),
  'POST /sandbox/accounts/:id/reject': (account, _, id) => moveToStage(account, id, 'rejected'),
  'GET /sandbox/onboarding/:id': (account, _, id) => openAccountLink(account, id),
  'POST /sandbox/onboarding/:id': submitOnboarding,
  'POST /sandbox/onboarding/:id/expire': (account, _, id) => expireAccountLink(account, id),
  'POST /sandbox/forget_idempotency_keys': (account) => {
    account.forgetKeys();
    return {};
  },

  'GET /healthz': () => ({ status: 'ok' }),
};

/** The work that a request asks for. An object's ID is always the path's third segment. */
export function findRoute(
  method: string,
  path: string,
): { endpoint: string; handle: (account: Account, params: Params) => object } {
  const segments = path.split('/');
  const id = segments[3];
  if (id !== undefined && id !== 'search') segments[3] = ':id';
  const endpoint = `${method} ${segments.join('/')}`;
  const handler = routes[endpoint];
  if (!handler) throw invalidRequest(`Unrecognized request URL (${method}: ${path}).`, {}, 404);
  return { endpoint, handle: (account, params) => handler(account, params, id ?? '') };
}
