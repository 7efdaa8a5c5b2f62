import type { Queries, Tx } from '@tiffin/kit';
import { payeeKey, type Payee } from '../ledger/payee.ts';
import type { PayoutTerms } from './terms.ts';

export const payoutTermsOf = (db: Queries, payee: Payee): Promise<PayoutTerms | undefined> =>
  db.first`select payout_account, payout_method from payees where payee = ${payeeKey(payee)}`;

/** The transaction must hold the rider's key. */
export const addRiderTerms = (tx: Tx, riderId: string, terms: PayoutTerms): Promise<void> => tx.one`
  insert into rider_terms (rider_id, since, payout_account, payout_method)
  values (${riderId}, ${tx.now}, ${terms.payoutAccount}, ${terms.payoutMethod})`;
