import { amount, id } from '@tiffin/contracts';
import { OPERATOR, namedObject, notFound, page, pageOf, pageQuery, route } from '@tiffin/kit';
import { MAX as LAST_ID, NIL as FIRST_ID } from 'uuid';
import { z } from 'zod';
import { PAYEE_KINDS, pathOf, payeeKey } from '../ledger/payee.ts';
import { requirePayee } from '../ledger/require-payee.ts';
import { decideReversal } from './decide-reversal.ts';
import {
  findPayout,
  loadPayout,
  payoutView,
  payoutsTo,
  reversalResolution,
  undecidedOf,
  undecidedReversals,
  viewOf,
  waitingPayouts,
} from './payout-table.ts';
import { resolveTransfer } from './resolve-transfer.ts';
import { resolution, transferKey, unknownTransfer, unresolvedTransfers } from './unknown-transfer-table.ts';

const reversalView = namedObject('Reversal', {
  ...payoutView.shape,
  undecided: amount.describe('The part of `reversed` that waits for the decision'),
});

export const payoutRoutes = [
  ...PAYEE_KINDS.map((kind) =>
    route({
      method: 'GET',
      path: `${pathOf(kind)}/payouts`,
      summary: `List a ${kind}'s payouts, newest first`,
      roles: [kind],
      params: z.object({ id }),
      query: pageQuery(z.guid()),
      response: pageOf(payoutView),
      async handle(request) {
        const {
          db,
          caller,
          query: { cursor = LAST_ID, limit },
        } = request;
        const payouts = await payoutsTo(db, await requirePayee(request, kind), cursor, limit + 1);
        // Stripe's words may tell of the platform's own account and balance.
        const hidden = caller.role === OPERATOR ? {} : { failureMessage: null, failureRequestId: null };
        return page(
          payouts.map((payout) => ({ ...viewOf(payout), ...hidden })),
          limit,
          (row) => row.id,
        );
      },
    }),
  ),
  route({
    method: 'GET',
    path: '/api/settlement/waiting-payouts',
    summary: 'List the payouts that wait for funds at Stripe, or for their confirmation by bank, oldest first',
    roles: [],
    query: pageQuery(z.guid()),
    response: pageOf(payoutView),
    async handle({ db, query: { cursor = FIRST_ID, limit } }) {
      return page((await waitingPayouts(db, cursor, limit + 1)).map(viewOf), limit, (row) => row.id);
    },
  }),
  route({
    method: 'GET',
    path: '/api/settlement/reversals',
    summary: 'List the payouts with a reversal that waits for a decision, oldest first. Each holds its payee.',
    roles: [],
    query: pageQuery(z.guid()),
    response: pageOf(reversalView),
    async handle({ db, query: { cursor = FIRST_ID, limit } }) {
      const payouts = await undecidedReversals(db, cursor, limit + 1);
      const reversals = payouts.map((payout) => ({ ...viewOf(payout), undecided: undecidedOf(payout) }));
      return page(reversals, limit, (row) => row.id);
    },
  }),
  route({
    method: 'POST',
    path: '/api/settlement/payouts/:id/reversal',
    summary: "Pay a reversed transfer again, or keep it. What is kept first clears the payee's negative balance.",
    roles: [],
    params: z.object({ id: z.guid() }),
    body: z.object({ resolution: reversalResolution }),
    response: payoutView,
    async handle({ db, params, body, transact }) {
      const payout = await findPayout(db, params.id);
      if (!payout) throw notFound(`payout ${params.id}`);
      await transact(payeeKey(payout.payee), (tx) => decideReversal(tx, payout.id, body.resolution));
      return viewOf(await loadPayout(db, payout.id));
    },
  }),
  route({
    method: 'GET',
    path: '/api/settlement/unknown-transfers',
    summary: 'List the transfers at Stripe that the ledger lacks. Each holds its payees until it is resolved.',
    roles: [],
    query: pageQuery(id),
    response: pageOf(unknownTransfer),
    async handle({ db, query: { cursor = '', limit } }) {
      return page(await unresolvedTransfers(db, cursor, limit + 1), limit, (row) => row.id);
    },
  }),
  route({
    method: 'POST',
    path: '/api/settlement/unknown-transfers/:id/resolve',
    summary: "Book a transfer against the payee's balance, or dismiss it as nothing to do with orders",
    roles: [],
    params: z.object({ id }),
    body: z.object({
      resolution,
      storeId: id.optional().describe('This or `riderId` is needed to book one that holds several payees'),
      riderId: id.optional(),
    }),
    response: z.object({ id, resolution }),
    async handle({ params, body, transact }) {
      await transact(transferKey(params.id), (tx) => resolveTransfer(tx, params.id, body));
      return { id: params.id, resolution: body.resolution };
    },
  }),
];
