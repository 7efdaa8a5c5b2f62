import type { Account } from './account.ts';
import { invalidRequest, ParameterError } from './api-error.ts';
import type { Params } from './params.ts';
import { newObject, PLATFORM_ID, type Platform } from './resources.ts';

/** Where Stripe offers separate charges and transfers: docs.stripe.com/connect/separate-charges-and-transfers. */
const TRANSFER_COUNTRIES = (
  'AT AU BE BG BR CA CH CY CZ DE DK EE ES FI FR GB GR HR HU IE IT JP LI LT LU LV MT MX MY NL NO NZ PL PT RO SE SG ' +
  'SI SK US'
).split(' ');

/** The platform's own account. Until a control describes another, it can transfer in any currency. */
export function platformOf(account: Account): Platform {
  return account.platform?.sandbox.described ? account.platform : describe(account.currency);
}

/** Replaces the account with the one that the form describes. An empty form restores the default. */
export function setPlatform(account: Account, params: Params): Platform {
  const country = params.text('country')?.toUpperCase();
  if (country !== undefined && !/^[A-Z]{2}$/.test(country)) {
    throw new ParameterError('parameter_invalid', 'country', `Invalid country: ${country}`);
  }
  const currency = params.text('default_currency') && params.currency('default_currency');
  const transfers = params.oneOf('capabilities[transfers]', ['active', 'inactive', 'pending']);
  const described = Boolean(country ?? currency ?? transfers);
  if (!described && params.canonical() !== '') {
    throw invalidRequest('Send a form with country, default_currency or capabilities[transfers], or an empty one.');
  }
  return account.save({ ...describe(currency ?? account.currency, country, transfers), sandbox: { described } });
}

/** An account that is described as settling in one currency shows no balance in another. */
export function balanceOf(account: Account): object {
  const { sandbox, default_currency: settled } = platformOf(account);
  return account.balance.describe(sandbox.described && settled !== undefined ? [settled] : undefined);
}

export function checkCanTransfer(account: Account, currency: string): void {
  const { sandbox, country, capabilities, default_currency: settled } = platformOf(account);
  if (!sandbox.described) return;
  if (!TRANSFER_COUNTRIES.includes(country) || capabilities.transfers !== 'active') {
    throw invalidRequest('Your account cannot currently make transfers.', { code: 'transfers_not_allowed' });
  }
  // Charges are converted to the settlement currency, so there is no balance in any other.
  if (settled !== undefined && currency !== settled) {
    throw invalidRequest('You have insufficient funds in your Stripe account.', { code: 'balance_insufficient' });
  }
}

function describe(
  currency: string | undefined,
  country = 'US',
  transfers: Platform['capabilities']['transfers'] = 'active',
): Platform {
  return {
    ...newObject('acct', 'account'),
    id: PLATFORM_ID,
    created: 0,
    country,
    default_currency: currency,
    charges_enabled: true,
    payouts_enabled: true,
    capabilities: { card_payments: 'active', transfers },
    sandbox: { described: false },
  };
}
