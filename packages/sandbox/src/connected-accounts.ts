// By docs.stripe.com/api/accounts and docs.stripe.com/connect/account-capabilities.
import type { Account } from './account.ts';
import { invalidRequest, noSuch } from './api-error.ts';
import type { Params } from './params.ts';
import { platformOf } from './platform.ts';
import { type ConnectedAccount, newObject, PLATFORM_ID } from './resources.ts';

const DETAILS = ['business_type', 'external_account', 'tos_acceptance.date', 'tos_acceptance.ip'];

/** How far Stripe has come with an account's holder. */
const STAGES = {
  new: { transfers: 'inactive', due: DETAILS, disabled: 'requirements.past_due' },
  in_review: { transfers: 'pending', due: [], disabled: 'requirements.pending_verification' },
  verified: { transfers: 'active', due: [], disabled: null },
  restricted: { transfers: 'inactive', due: ['individual.verification.document'], disabled: 'requirements.past_due' },
  rejected: { transfers: 'inactive', due: [], disabled: 'rejected.other' },
} as const;
type Stage = keyof typeof STAGES;

type Basics = Omit<ConnectedAccount, 'details_submitted' | 'payouts_enabled' | 'requirements'>;

/** A capability that was never requested stays absent, whatever the holder enters. */
function atStage(basics: Basics, stage: Stage): ConnectedAccount {
  const { transfers, due, disabled } = STAGES[stage];
  return {
    ...basics,
    capabilities: basics.capabilities.transfers ? { transfers } : {},
    details_submitted: stage !== 'new',
    payouts_enabled: stage === 'verified',
    requirements: { currently_due: due, past_due: due, disabled_reason: disabled },
  };
}

const newBasics = (account: Account): Basics => ({
  ...newObject('acct', 'account'),
  country: platformOf(account).country,
  charges_enabled: false,
  capabilities: { transfers: 'inactive' },
  metadata: {},
});

export function createConnectedAccount(account: Account, params: Params): ConnectedAccount {
  const capabilities = params.flag('capabilities[transfers][requested]') ? { transfers: 'inactive' as const } : {};
  return account.save(atStage({ ...newBasics(account), capabilities, metadata: params.metadata() }, 'new'));
}

/** So that nobody has to make one first, every well-formed ID but `acct_typo` is an account. */
function findConnectedAccount(account: Account, id: string): ConnectedAccount | undefined {
  const stored = account.connectedAccounts.find(id);
  if (stored || !/^acct_[\w-]+$/.test(id) || id === 'acct_typo' || id === PLATFORM_ID) return stored;
  return atStage({ ...newBasics(account), id }, id === 'acct_closed' ? 'rejected' : 'verified');
}

/** `param` is the parameter that names it. For one in the path, Stripe does not say whether it exists elsewhere. */
export function connectedAccount(account: Account, id: string, param?: string): ConnectedAccount {
  const found = findConnectedAccount(account, id);
  if (found) return found;
  if (param) throw noSuch(param, id, param);
  const message = `The provided key does not have access to account '${id}' (or that account does not exist).`;
  throw invalidRequest(message, { code: 'account_invalid' }, 403);
}

export const isRejected = ({ requirements }: ConnectedAccount): boolean =>
  requirements.disabled_reason === STAGES.rejected.disabled;

export function moveToStage(account: Account, id: string, stage: Stage): ConnectedAccount {
  const connected = connectedAccount(account, id);
  if (isRejected(connected)) throw invalidRequest(`The account ${id} has been rejected.`);
  return account.save(atStage(connected, stage));
}

export function checkCanReceive(account: Account, destination: string): void {
  const connected = connectedAccount(account, destination, 'destination');
  if (destination === 'acct_closed') {
    throw invalidRequest('The destination account is closed.', { code: 'account_closed', param: 'destination' });
  }
  if (connected.capabilities.transfers === 'active') return;
  throw invalidRequest('Your destination account needs to have the transfers capability enabled.', {
    code: 'insufficient_capabilities_for_transfer',
  });
}
