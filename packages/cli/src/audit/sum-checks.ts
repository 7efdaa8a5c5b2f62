import {
  auditBalances,
  auditCoupons,
  auditCreditsGiven,
  auditCreditsReceived,
  auditPoints,
  auditStock,
} from '@tiffin/contracts';
import type { AuditList } from '@tiffin/kit';
import type { ApiClient } from '../client.ts';
import { unlessEqual, type Check, type Difference, type Verdict } from './check.ts';
import { joinAll, joinSome, type Joined } from './lists.ts';

function listCheck<Lists extends Record<string, AuditList>>(
  [name, noun]: [string, string],
  lists: Lists,
  differencesOf: (joined: Joined<Lists>) => Difference[] | 'busy' | undefined,
): (operator: ApiClient) => Check {
  function verdictOn(seen: Joined<Lists>): Verdict {
    const found = differencesOf(seen) ?? [];
    const differences = found === 'busy' ? [] : found;
    // One list is read at one moment, so its difference stands even while its numbers go on changing.
    const isOneList = Object.keys(lists).length === 1;
    return { id: seen.id, seen: isOneList ? {} : seen, busy: found === 'busy', differences };
  }
  return (operator) => ({
    name,
    subjectOf: (id) => `${noun} ${id}`,
    async *all() {
      for await (const joined of joinAll(operator, lists)) yield verdictOn(joined);
    },
    again: async (ids) => (await joinSome(operator, lists, ids)).map(verdictOn),
  });
}

/** Each of these adds up within one service, except the credits, which two share. */
export const SUM_CHECKS = [
  listCheck(['stock', 'store'], { stock: auditStock }, ({ stock }) =>
    stock?.items.flatMap(({ itemId, supplied, available, claimed }) => {
      const detail = `${supplied} of ${itemId} were supplied, but ${available} are left and ${claimed} taken.`;
      return unlessEqual('stock_differs', available + claimed, supplied, detail);
    }),
  ),
  listCheck(
    ['coupons', 'coupon'],
    { it: auditCoupons },
    ({ it }) =>
      it &&
      unlessEqual('coupon_differs', it.used, it.orders, `It counts ${it.used} uses, but ${it.orders} orders have it.`),
  ),
  listCheck(
    ['points', 'consumer'],
    { it: auditPoints },
    ({ it }) =>
      it &&
      unlessEqual(
        'points_differ',
        it.points,
        it.fromOrders,
        `The balance has ${it.points} from orders, which add up to ${it.fromOrders}.`,
      ),
  ),
  listCheck(['balances', 'store'], { it: auditBalances }, ({ it }) => {
    if (!it || it.creditsPending) return it && 'busy';
    return unlessEqual(
      'ledger_differs',
      it.inLedger,
      it.unpaidLines,
      `The ledger owes ${it.inLedger}, but its unpaid lines are ${it.unpaidLines}.`,
    );
  }),
  listCheck(
    ['credits', 'credit'],
    { given: auditCreditsGiven, received: auditCreditsReceived },
    ({ given, received }) => {
      if (given?.state === 'PENDING') return 'busy';
      const [amount, debited, credited] = [
        given?.state === 'DONE' ? given.amount : 0,
        given?.inLedger ?? 0,
        received?.amount ?? 0,
      ];
      const detail = `The credit is ${given?.state ?? 'missing'}, with ${debited} taken from the store and ${credited} given as points.`;
      return unlessEqual('credit_differs', debited === amount && credited === amount, true, detail);
    },
  ),
];
