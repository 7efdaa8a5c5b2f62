import type { Account } from './account.ts';
import { noSuch } from './api-error.ts';
import type { Params } from './params.ts';
import { type Customer, newObject } from './resources.ts';

export function createCustomer(account: Account, params: Params): Customer {
  return account.save({
    ...newObject('cus', 'customer'),
    name: params.text('name') ?? null,
    email: params.text('email') ?? null,
    metadata: params.metadata(),
  });
}

/** A deleted customer can still be retrieved, as no more than this. */
function whatIsLeft({ id, object }: Customer): object {
  return { id, object, deleted: true };
}

export function retrieveCustomer(account: Account, id: string): object {
  const customer = account.customers.get(id);
  return customer.deleted ? whatIsLeft(customer) : customer;
}

/** For every other use, a deleted customer does not exist. */
export function usableCustomer(account: Account, id: string, param?: string): Customer {
  const customer = account.customers.get(id, param);
  if (customer.deleted) throw noSuch('customer', id, param);
  return customer;
}

/** Its cards are detached, which spends them. Its intents stay, and can be captured, canceled and refunded. */
export function deleteCustomer(account: Account, id: string): object {
  const customer = usableCustomer(account, id);
  for (const method of account.paymentMethods.all()) {
    if (method.customer === id) account.save({ ...method, customer: null, sandbox: { ...method.sandbox, used: true } });
  }
  return whatIsLeft(account.save({ ...customer, name: null, email: null, metadata: {}, deleted: true }));
}
