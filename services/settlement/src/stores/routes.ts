import { amount, basisPoints, id, price } from '@tiffin/contracts';
import { namedObject, notFound, page, pageOf, pageQuery, route, type Queries } from '@tiffin/kit';
import { OWNERS, requireStoreRole } from '@tiffin/store-access';
import { z } from 'zod';
import { balanceOf } from '../ledger/totals.ts';
import { storePayee } from '../ledger/payee.ts';
import { applyFirstTerms, applyFirstTermsJob } from './apply-first-terms.ts';
import { savePayoutTerms } from '../onboarding/save-payout-terms.ts';
import { holdOn, payeeHold } from '../payouts/held-payees.ts';
import { payoutMethod, payoutTermsBody } from '../terms/terms.ts';
import { setTerms, termsHistory } from '../terms/terms-table.ts';

const path = '/api/settlement/stores/:id';
const params = z.object({ id });

const terms = namedObject('Terms', {
  commissionBp: basisPoints,
  payoutAccount: z.string().nullable().describe("Null while it is left to the store's onboarding"),
  payoutMethod,
  minRiderPay: amount,
  businessNumber: z.string().nullable(),
  since: z.date(),
});

const storeView = namedObject('StoreAccount', {
  ...terms.shape,
  id,
  balance: z.int().describe('Owed to the store, held orders included. Below zero, it comes off later payouts.'),
  holdReason: z
    .enum([...payeeHold.options, 'no_account'])
    .nullable()
    .describe('Why runs pass this store over'),
});

async function readStore(db: Queries, storeId: string): Promise<z.infer<typeof storeView>> {
  const [current] = await termsHistory(db, storeId, 1);
  if (!current) throw notFound(`commission rate for the store ${storeId}`);
  const payee = storePayee(storeId);
  const [balance, hold] = await Promise.all([balanceOf(db, payee), holdOn(db, payee)]);
  return { ...current, id: storeId, balance, holdReason: hold ?? (current.payoutAccount ? null : 'no_account') };
}

export const storeRoutes = [
  route({
    method: 'PUT',
    path,
    summary: "Set a store's terms. They apply to orders placed from now on; first terms, to earlier ones too.",
    roles: [],
    params,
    body: z.object({
      commissionBp: basisPoints,
      ...payoutTermsBody.shape,
      minRiderPay: price
        .optional()
        .describe('The store makes up what a delivery fee lacks of this. Default: as before, and at first 0.'),
      businessNumber: z.string().trim().min(1).max(64).nullable().default(null),
    }),
    response: storeView,
    async handle(request) {
      const { service, db, body } = request;
      const storeId = request.params.id;
      await savePayoutTerms(request, storePayee(storeId), async (tx, payoutTerms) => {
        const [last] = await termsHistory(tx, storeId, 1);
        const minRiderPay = body.minRiderPay ?? last?.minRiderPay ?? 0;
        await setTerms(tx, storeId, { ...body, ...payoutTerms, minRiderPay }, last);
      });
      if (await applyFirstTerms(service, storeId)) service.wake(applyFirstTermsJob.name);
      return readStore(db, storeId);
    },
  }),
  route({
    method: 'GET',
    path,
    summary: "Read a store's terms and balance",
    roles: OWNERS,
    params,
    response: storeView,
    async handle(request) {
      await requireStoreRole(request, request.params.id, 'owner');
      return readStore(request.db, request.params.id);
    },
  }),
  route({
    method: 'GET',
    path: `${path}/terms`,
    summary: "List a store's terms, newest first",
    roles: OWNERS,
    params,
    query: pageQuery(z.int()),
    response: pageOf(terms),
    async handle(request) {
      const {
        db,
        params: { id: storeId },
        query: { cursor, limit },
      } = request;
      await requireStoreRole(request, storeId, 'owner');
      return page(await termsHistory(db, storeId, limit + 1, cursor), limit, (row) => row.id);
    },
  }),
];
