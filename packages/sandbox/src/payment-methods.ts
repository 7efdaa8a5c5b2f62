import type { Account } from './account.ts';
import { invalidRequest } from './api-error.ts';
import { usableCustomer } from './customers.ts';
import type { Params } from './params.ts';
import { newObject, type PaymentMethod } from './resources.ts';
import { type TestCard, testCards } from './test-cards.ts';

/** What a client does with Stripe.js: `card[token]=tok_visa` makes a method that behaves as `pm_card_visa`. */
export function createPaymentMethod(account: Account, params: Params): PaymentMethod {
  const token = params.required('card[token]');
  const card = token.replace(/^tok_/, 'pm_card_');
  if (card !== token && testCards.has(card)) return account.save(newPaymentMethod(card));
  throw invalidRequest(`No such token: '${token}'`, { code: 'resource_missing', param: 'card[token]' });
}

export function attachPaymentMethod(account: Account, params: Params, id: string): PaymentMethod {
  const customer = usableCustomer(account, params.required('customer'), 'customer').id;
  return account.save({ ...usablePaymentMethod(account, id, customer), customer });
}

/** The method that `customer` may pay with under this ID. A test card gives a fresh one, which the caller saves. */
export function usablePaymentMethod(account: Account, id: string, customer: string | null): PaymentMethod {
  if (testCards.has(id)) return newPaymentMethod(id);
  const method = account.paymentMethods.get(id, 'payment_method');
  if (method.customer !== null && method.customer !== customer) {
    throw invalidRequest(`The PaymentMethod ${id} does not belong to the Customer you supplied.`, {
      param: 'payment_method',
    });
  }
  if (method.customer === null && method.sandbox.used) {
    // Stripe's error for this case has neither a code nor a param.
    throw invalidRequest(
      'The provided PaymentMethod was previously used without Customer attachment, or was detached from a Customer. ' +
        'It may not be used again.',
    );
  }
  return method;
}

export function cardBehind(method: PaymentMethod): TestCard {
  return testCards.get(method.sandbox.card) ?? {};
}

function newPaymentMethod(card: string): PaymentMethod {
  return { ...newObject('pm', 'payment_method'), type: 'card', customer: null, sandbox: { card, used: false } };
}
