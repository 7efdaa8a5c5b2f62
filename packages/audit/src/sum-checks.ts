// What is kept per store, rider, coupon, consumer or day.
import {
  auditBalances,
  auditCoupons,
  auditDayTotals,
  auditOfferCopies,
  auditOffers,
  auditPayeeTotals,
  auditPoints,
  auditRiderBalances,
  auditSharedCustomers,
  auditStock,
} from '@tiffin/contracts';
import { type Detail, found, mismatches } from './check.ts';
import { listCheck, STORES_PER_PAGE } from './list-check.ts';
import { type ItemOf, joinInMemory } from './lists.ts';
import { repairs } from './repairs.ts';

const DAYS_PER_PAGE = 3;

const stock = listCheck({
  name: 'stock',
  noun: 'store',
  lists: { it: auditStock },
  pageSize: STORES_PER_PAGE,
  differencesOf: ({ id, it }) =>
    it?.items.flatMap(({ itemId, supplied, available, claimed, claimedByNoOrder }) =>
      found(
        'stock_differs',
        repairs.countStock(id, itemId),
        available + claimed !== supplied &&
          `${supplied} of ${itemId} were supplied, but ${available} are left and ${claimed} taken.`,
        claimedByNoOrder > 0 && `${claimedByNoOrder} of ${itemId} are taken by no order.`,
      ),
    ),
});

const MISSES_THAT_CLOSE = 3;

function missedDetails({ open, closedReason, missedTickets, timedOutTickets }: ItemOf<typeof auditOffers>): Detail[] {
  return [
    (missedTickets < 0 || missedTickets > timedOutTickets || (open && missedTickets >= MISSES_THAT_CLOSE)) &&
      `It is ${open ? 'open' : 'closed'} and counts ${missedTickets} missed tickets, with ${timedOutTickets} timed out.`,
    closedReason !== null &&
      (open || closedReason !== 'missed_tickets' || timedOutTickets < MISSES_THAT_CLOSE) &&
      `It is ${open ? 'open' : 'closed'} with the reason ${closedReason}, and ${timedOutTickets} tickets have timed out.`,
  ];
}

const COPY = "The order service's copy";

const offers = listCheck({
  name: 'menus',
  noun: 'store',
  lists: { it: auditOffers, copy: auditOfferCopies },
  join: joinInMemory,
  differencesOf: ({ it, copy }) =>
    it && [
      ...found('states_differ', repairs.row(), missedDetails(it)),
      ...found(
        'copy_differs',
        repairs.rebuild('order'),
        mismatches(COPY, copy ?? {}, { deliveryFee: it.deliveryFee }),
        // The copy of version 0.1 did not say whether the store was open.
        copy?.predatesRules === false && mismatches(COPY, copy, { open: it.open && it.standing === 'active' }),
        copy && copy.rules !== it.rules && `${COPY} has other hours, zones or rules for ordering.`,
        copy && copy.prices !== it.prices && `${COPY} of the menu has other items, prices, tax rates or items on sale.`,
        copy && copy.options !== it.options && `${COPY} of the menu has other options.`,
      ),
    ],
});

const folded = (code: string): string =>
  code.normalize('NFKC').toLowerCase().toUpperCase().toLowerCase().normalize('NFKC');

const coupons = listCheck({
  name: 'coupons',
  noun: 'coupon',
  lists: { it: auditCoupons },
  differencesOf: ({ id, it }) =>
    it && [
      ...found(
        'coupon_differs',
        repairs.row(),
        it.used !== it.orders && `It counts ${it.used} uses, but ${it.orders} orders have it.`,
        it.foldedCode !== null && it.foldedCode !== folded(id) && `It answers to the code ${it.foldedCode}.`,
      ),
      ...found(
        'coupon_differs',
        repairs.overusedCoupon(),
        it.overused.map(
          ({ consumerId, orders, limit }) => `${consumerId} has it on ${orders} orders, under a limit of ${limit}.`,
        ),
      ),
    ],
});

const points = listCheck({
  name: 'points',
  noun: 'consumer',
  lists: { it: auditPoints },
  differencesOf: ({ it }) =>
    it &&
    found(
      'points_differ',
      repairs.row(),
      it.points !== it.fromOrders && `The balance has ${it.points} from orders, which add up to ${it.fromOrders}.`,
    ),
});

const customers = listCheck({
  name: 'customers',
  noun: 'consumer',
  lists: { it: auditSharedCustomers },
  differencesOf: ({ it }) =>
    it &&
    found('owner_differs', repairs.row(), `Its Customer at Stripe, ${it.processorId}, is another consumer's too.`),
});

const balances = (noun: string, list: typeof auditBalances): ReturnType<typeof listCheck> =>
  listCheck({
    name: `${noun} balances`,
    noun,
    lists: { it: list },
    pageSize: STORES_PER_PAGE,
    differencesOf: ({ id, it }) =>
      it && [
        ...found(
          'account_differs',
          repairs.setTerms(id),
          it.paidAt !== it.inTerms &&
            `It is paid at ${it.paidAt ?? 'no account'}, but its terms say ${it.inTerms ?? 'nothing'}.`,
        ),
        ...found(
          'ledger_differs',
          repairs.ledger(),
          it.inLedger !== it.unpaidLines &&
            `The ledger owes ${it.inLedger}, but its unpaid lines are ${it.unpaidLines}.`,
          it.strayLines.map((line) => `The line ${line.id} ${line.fault}.`),
          it.unevenCarries.map(
            (payoutId) => `What the payout ${payoutId} carried forward is not what was brought forward.`,
          ),
        ),
      ],
  });

const totals = (noun: string, list: typeof auditPayeeTotals, pageSize: number): ReturnType<typeof listCheck> =>
  listCheck({
    name: `${noun} totals`,
    noun,
    lists: { it: list },
    pageSize,
    differencesOf: ({ it }) =>
      it?.wrongTotals.flatMap(({ name, kept, summed }) =>
        found('ledger_differs', repairs.checkpoints(), `The ${name} is kept as ${kept}, but adds up to ${summed}.`),
      ),
  });

const stores = balances('store', auditBalances);
const riders = balances('rider', auditRiderBalances);
const payees = totals('payee', auditPayeeTotals, STORES_PER_PAGE);
const days = totals('day', auditDayTotals, DAYS_PER_PAGE);

export const SUM_CHECKS = [stock, offers, coupons, points, customers, stores, riders, payees, days];
