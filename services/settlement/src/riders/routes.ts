import { id } from '@tiffin/contracts';
import {
  OPERATOR,
  namedObject,
  notFound,
  page,
  pageOf,
  pageQuery,
  requireOwner,
  route,
  type Queries,
} from '@tiffin/kit';
import { z } from 'zod';
import { pathOf, riderPayee } from '../ledger/payee.ts';
import { balanceOf, isKnown, listBalances } from '../ledger/totals.ts';
import { savePayoutTerms } from '../onboarding/save-payout-terms.ts';
import { holdOn, payeeHold } from '../payouts/held-payees.ts';
import { addRiderTerms, payoutTermsOf } from '../terms/payout-terms-table.ts';
import { payoutMethod, payoutTermsBody } from '../terms/terms.ts';

const path = pathOf('rider');
const params = z.object({ id });

const riderView = namedObject('RiderAccount', {
  id,
  payoutAccount: z.string().nullable().describe("Null until an operator or the rider's onboarding sets it"),
  payoutMethod: payoutMethod.nullable(),
  balance: z.int().describe('Owed to the rider, orders under way or held included'),
  holdReason: z
    .enum([...payeeHold.options, 'no_terms', 'no_account'])
    .nullable()
    .describe('Why runs pass this rider over'),
});

async function readRider(db: Queries, riderId: string): Promise<z.infer<typeof riderView>> {
  const payee = riderPayee(riderId);
  const [terms, balance, hold] = await Promise.all([payoutTermsOf(db, payee), balanceOf(db, payee), holdOn(db, payee)]);
  const { payoutAccount = null, payoutMethod: method = null } = terms ?? {};
  const holdReason = terms ? (hold ?? (payoutAccount ? null : 'no_account')) : 'no_terms';
  return { id: riderId, payoutAccount, payoutMethod: method, balance, holdReason };
}

export const riderRoutes = [
  route({
    method: 'GET',
    path: '/api/settlement/riders',
    summary: 'List what each rider who has earned anything is owed',
    roles: [],
    query: pageQuery(id),
    response: pageOf(z.object({ riderId: id, owed: z.int() })),
    async handle({ db, query: { cursor = '', limit } }) {
      const balances = await listBalances(db, 'rider', cursor, limit + 1);
      const riders = balances.map((row) => ({ riderId: row.id, owed: row.balance }));
      return page(riders, limit, (row) => row.riderId);
    },
  }),
  route({
    method: 'PUT',
    path,
    summary: 'Set where a rider is paid',
    roles: [],
    params,
    body: payoutTermsBody,
    response: riderView,
    async handle(request) {
      const riderId = request.params.id;
      await savePayoutTerms(request, riderPayee(riderId), async (tx, terms, last) => {
        const isSame = terms.payoutAccount === last?.payoutAccount && terms.payoutMethod === last.payoutMethod;
        if (!isSame) await addRiderTerms(tx, riderId, terms);
      });
      return readRider(request.db, riderId);
    },
  }),
  route({
    method: 'GET',
    path,
    summary: "Read a rider's terms and balance",
    roles: ['rider'],
    params,
    response: riderView,
    async handle({ db, caller, params: { id: riderId } }) {
      requireOwner(caller, 'rider', riderId);
      if (caller.role === OPERATOR && !(await isKnown(db, riderPayee(riderId)))) {
        throw notFound(`payout account or balance for the rider ${riderId}`);
      }
      return readRider(db, riderId);
    },
  }),
];
