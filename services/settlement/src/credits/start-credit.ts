import { creditKey } from '@tiffin/contracts';
import { Problem, canPrepare, setting, startSaga, type Tx } from '@tiffin/kit';
import { z } from 'zod';
import { mechanismFor, type CreditRequest } from './credit.ts';
import { freeBalanceOf, insertCredit } from './credit-table.ts';
import { largeCredit, smallCredit } from './sagas.ts';

export const twoPhaseFrom = setting(
  {
    /** @setting A credit of this amount or more is a two-phase commit. */
    TIFFIN_TWO_PHASE_FROM: z.coerce.number().int().min(0).default(100_000),
  },
  (values) => values.TIFFIN_TWO_PHASE_FROM,
);

/** Stores the credit, which reserves its amount. The transaction must hold the keys of the credit and the store. */
export async function startCredit(tx: Tx, id: string, request: CreditRequest): Promise<void> {
  const { storeId, consumerId, amount } = request;
  const free = await freeBalanceOf(tx, storeId);
  if (free === undefined) throw new Problem(422, 'unknown_store', `There is no store ${storeId} with terms.`);
  const mechanism = mechanismFor(amount, twoPhaseFrom(tx));
  if (mechanism === 'two-phase' && !(await canPrepare(tx))) {
    const detail =
      `A credit of ${twoPhaseFrom(tx)} or more needs a two-phase commit, and PostgreSQL has ` +
      'max_prepared_transactions = 0. Raise that setting, or TIFFIN_TWO_PHASE_FROM.';
    throw new Problem(409, 'two_phase_unavailable', detail);
  }
  const credit = { ...request, id, mechanism };
  if (amount > free) return insertCredit(tx, { ...credit, state: 'REFUSED', refusal: 'insufficient_balance' });
  await insertCredit(tx, { ...credit, state: 'PENDING', refusal: null });
  const data = { creditId: id, storeId, consumerId, amount };
  await startSaga(tx, mechanism === 'saga' ? smallCredit : largeCredit, { key: creditKey(id), data });
}
