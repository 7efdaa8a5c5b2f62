import type { Account } from './account.ts';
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
