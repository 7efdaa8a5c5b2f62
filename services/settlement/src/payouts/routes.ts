import { id } from '@tiffin/contracts';
import { page, pageOf, pageQuery, requireOwner, route } from '@tiffin/kit';
import { MAX as LAST_ID } from 'uuid';
import { z } from 'zod';
import { payoutView, payoutsOfStore } from './payout-table.ts';
import { resolveTransfer } from './resolve-transfer.ts';
import { resolution, transferKey, unknownTransfer, unresolvedTransfers } from './unknown-transfer-table.ts';

export const payoutRoutes = [
  route({
    method: 'GET',
    path: '/api/settlement/stores/:id/payouts',
    summary: "List a store's payouts, newest first",
    roles: ['store'],
    params: z.object({ id }),
    query: pageQuery(z.guid()),
    response: pageOf(payoutView),
    async handle({ db, caller, params, query: { cursor = LAST_ID, limit } }) {
      requireOwner(caller, 'store', params.id);
      return page(await payoutsOfStore(db, params.id, cursor, limit + 1), limit, (row) => row.id);
    },
  }),
  route({
    method: 'GET',
    path: '/api/settlement/unknown-transfers',
    summary: 'List the transfers at Stripe that the ledger lacks. Each holds its stores until it is resolved.',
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
    summary: "Book a transfer against the store's balance, or dismiss it as nothing to do with orders",
    roles: [],
    params: z.object({ id }),
    body: z.object({ resolution, storeId: id.optional().describe('Needed to book one that holds several stores') }),
    response: z.object({ id, resolution }),
    async handle({ params, body, transact }) {
      await transact(transferKey(params.id), (tx) => resolveTransfer(tx, params.id, body));
      return { id: params.id, resolution: body.resolution };
    },
  }),
];
