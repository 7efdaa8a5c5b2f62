import type { Account } from './account.ts';
import { invalidRequest } from './api-error.ts';
import { ofTransfer, ofTransferReversal, transactionId } from './balance-transactions.ts';
import { checkCanReceive } from './connected-accounts.ts';
import { checkDivisible } from './currencies.ts';
import { checkFunds } from './funds.ts';
import type { Params } from './params.ts';
import { checkCanTransfer } from './platform.ts';
import { newObject, type Transfer, type TransferReversal } from './resources.ts';
import { announce } from './webhooks.ts';

export function createTransfer(account: Account, params: Params): Transfer {
  const amount = params.requiredAmount('amount');
  const currency = params.currency();
  const destination = params.required('destination');
  checkDivisible(amount, currency);
  checkCanTransfer(account, currency);
  checkCanReceive(account, destination);
  checkFunds(account, amount, currency);
  const fresh = newObject('tr', 'transfer');
  const transfer: Transfer = {
    ...fresh,
    amount,
    amount_reversed: 0,
    reversed: false,
    currency,
    destination,
    transfer_group: params.text('transfer_group') ?? null,
    description: params.text('description') ?? null,
    balance_transaction: transactionId(fresh.id),
    metadata: params.metadata(),
  };
  account.save(ofTransfer(transfer));
  return account.save(transfer);
}

export function reverseTransfer(account: Account, params: Params, id: string): TransferReversal {
  const transfer = account.transfers.get(id);
  const left = transfer.amount - transfer.amount_reversed;
  const amount = params.amount('amount') ?? left;
  if (left === 0) throw invalidRequest(`The transfer ${id} is already fully reversed.`);
  checkDivisible(amount, transfer.currency);
  if (amount > left) throw invalidRequest(`Only ${left} of transfer ${id} is left to reverse.`, { param: 'amount' });

  const reversed = { ...transfer, amount_reversed: transfer.amount_reversed + amount, reversed: amount === left };
  announce(account, 'transfer.reversed', account.save(reversed));
  const fresh = newObject('trr', 'transfer_reversal');
  const reversal: TransferReversal = {
    ...fresh,
    amount,
    currency: transfer.currency,
    transfer: id,
    balance_transaction: transactionId(fresh.id),
    metadata: params.metadata(),
  };
  account.save(ofTransferReversal(reversal));
  return account.save(reversal);
}
