import { currency, minorDigitsOf } from '@tiffin/contracts';
import { Problem, notFound, noteAction, route, type Queries, type Tx } from '@tiffin/kit';
import { z } from 'zod';
import { post } from '../ledger/ledger-table.ts';
import { idsOf, payeeKey } from '../ledger/payee.ts';
import { sendCsv } from '../send-csv.ts';
import { awaitsBank, findPayout, loadPayout, payoutView, payoutsOfRun, viewOf } from './payout-table.ts';
import { recordFailed, recordPaid } from './record-transfer.ts';

const params = z.object({ id: z.guid() });

/** A repeat changes nothing, and the first answer is final. The transaction must hold the payee's key. */
async function confirm(tx: Tx, payoutId: string, paid: boolean): Promise<void> {
  const payout = await loadPayout(tx, payoutId);
  noteAction(tx, { amount: payout.amount, [`${payout.payee.kind}Id`]: payout.payee.id });
  if (payout.method !== 'bank') throw new Problem(409, 'not_by_bank', 'Stripe reports what became of this payout.');
  if (payout.state === (paid ? 'PAID' : 'FAILED')) return;
  if (!awaitsBank(payout)) throw new Problem(409, 'already_confirmed', `The payout is already ${payout.state}.`);
  if (!paid) return recordFailed(tx, payout, { code: 'bank_failed', message: 'An operator marked it as failed.' });
  await recordPaid(tx, payout, null);
  const { amount } = payout;
  await post(tx, [
    {
      kind: 'payout_confirmed',
      payoutId,
      legs: [
        { account: 'payouts', amount },
        { account: 'bank', amount: -amount },
      ],
    },
  ]);
}

const COLUMNS = ['payoutId', 'storeId', 'riderId', 'account', 'amount', 'currency', 'decimalAmount'] as const;

async function* bankRows(
  db: Queries,
  runId: string,
  code: string,
): AsyncGenerator<Record<(typeof COLUMNS)[number], unknown>[], void> {
  const digits = minorDigitsOf(code);
  yield (await payoutsOfRun(db, runId)).filter(awaitsBank).map(({ id, payee, destination, amount }) => ({
    payoutId: id,
    ...idsOf(payee),
    account: destination,
    amount,
    currency: code,
    decimalAmount: (amount / 10 ** digits).toFixed(digits),
  }));
}

export const bankRoutes = [
  route({
    method: 'GET',
    path: '/api/settlement/runs/:id/bank-file.csv',
    summary: "Download a run's payouts by bank that are neither confirmed nor failed",
    roles: [],
    params,
    produces: 'text/csv',
    async handle(request) {
      const {
        db,
        params: { id },
      } = request;
      const run = await db.first<{ stage: string }>`select stage from runs where id = ${id}`;
      if (!run) throw notFound(`run ${id}`);
      // Whoever sent the bank a part of the file, and later the whole, would pay that part twice.
      if (run.stage === 'reconciling' || run.stage === 'claiming') {
        throw new Problem(409, 'run_not_ready', 'The run has not made all its payouts yet.', { retryAfterSeconds: 1 });
      }
      const pages = bankRows(db, id, currency(request));
      await sendCsv(request, { name: `bank-file-${id}.csv`, columns: [...COLUMNS], pages });
    },
  }),
  route({
    method: 'POST',
    path: '/api/settlement/payouts/:id/confirm',
    summary: 'Say whether the bank has made a payout. If it has not, the next run pays the amount again.',
    roles: [],
    params,
    body: z.object({ paid: z.boolean() }),
    response: payoutView,
    async handle({ db, params: { id }, body, transact }) {
      const payout = await findPayout(db, id);
      if (!payout) throw notFound(`payout ${id}`);
      await transact(payeeKey(payout.payee), (tx) => confirm(tx, id, body.paid));
      return viewOf(await loadPayout(db, id));
    },
  }),
];
