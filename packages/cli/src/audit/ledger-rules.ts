// The arithmetic of docs/money.md, written a second time so that the audit does not trust settlement's.
import type { auditDeliveries, auditOrders, auditPayments, auditSettlements } from '@tiffin/contracts';
import { unlessEqual, type Difference } from './check.ts';
import type { ItemOf } from './lists.ts';

type Order = ItemOf<typeof auditOrders>;
type Settlement = ItemOf<typeof auditSettlements>;

interface Others {
  readonly settlement?: Settlement;
  readonly payment?: ItemOf<typeof auditPayments>;
  readonly delivery?: ItemOf<typeof auditDeliveries>;
}

const rounded = (amount: number, times: number, over: number): number =>
  times === 0 ? 0 : Number((BigInt(amount) * BigInt(times) * 2n + BigInt(over)) / (BigInt(over) * 2n));

/** The balance that the order should have left in each account, debits positive. */
function expectedAccounts(order: Order, { rates, fault, captured, riderId }: Settlement): Record<string, number> {
  const ridersFee = riderId ? order.deliveryFee : 0;
  const accounts = { riders: -ridersFee, delivery_fees: ridersFee };
  const paidByCard = order.deliveredAt !== null && captured;
  if (!rates || !(paidByCard || fault === 'platform')) return accounts;

  const refunded = (wanted?: string): number =>
    order.refunds
      .filter((it) => it.state === 'SUCCEEDED' && (!wanted || it.fault === wanted))
      .reduce((sum, it) => sum + it.amount, 0);
  const base = order.subtotal - rounded(order.discount, order.storeShareBp, 10_000);
  const commission = rounded(base, rates.commissionBp, 10_000);
  const vat = rounded(commission, rates.vatBp, 10_000);
  const left = (component: number): number => component - rounded(component, refunded('store'), order.total);
  const shares = { stores: left(commission) + left(vat) - left(base), commission: -left(commission), vat: -left(vat) };
  if (!paidByCard) return { ...accounts, ...shares, platform_faults: left(base) };
  return {
    ...accounts,
    ...shares,
    card_receipts: order.total - refunded(),
    delivery_fees: ridersFee - order.deliveryFee,
    platform_coupons: order.discount - (order.subtotal - base),
    platform_points: order.points,
    platform_faults: refunded('platform'),
    refund_remainders: refunded('store') - (base - left(base)),
  };
}

/** Events that should have reached settlement. */
function unheard(order: Order, settlement: Settlement | undefined, { payment, delivery }: Others): Difference[] {
  const { orderVersion = null, captured = false, captureFailed = false, riderId = null } = settlement ?? {};
  const kind = 'settlement_differs';
  const charged = payment?.state === 'CAPTURED' || (payment?.state === 'REFUNDED' && order.deliveredAt !== null);
  const pickedUp = order.progress === 'on_the_way' || order.progress === 'delivered';
  return [
    ...unlessEqual(
      kind,
      orderVersion,
      order.version,
      `The order is at version ${order.version}, but settlement has ${orderVersion ?? 'none'}.`,
    ),
    ...unlessEqual(
      kind,
      captureFailed,
      payment?.captureFailed ?? false,
      'Payment and settlement differ on whether the capture failed.',
    ),
    ...unlessEqual(kind, charged && !captured, false, 'The card is charged, and settlement has not heard of it.'),
    ...unlessEqual(
      kind,
      pickedUp && riderId !== delivery?.riderId,
      false,
      'The order was picked up, and settlement owes that rider nothing.',
    ),
  ];
}

export function ledgerDifferences(order: Order, others: Others): Difference[] {
  const { settlement } = others;
  const missed = unheard(order, settlement, others);
  if (!settlement || missed.length > 0) return missed;
  const { accounts, onStatement } = settlement;
  const expected = expectedAccounts(order, settlement);
  const sum = Object.values(accounts).reduce((total, amount) => total + amount, 0);
  const net = -(expected.stores ?? 0);
  return [
    ...unlessEqual('ledger_differs', sum, 0, `The order's entries are out of balance by ${sum}.`),
    ...Object.keys({ ...expected, ...accounts }).flatMap((account) => {
      const [booked, amount] = [accounts[account] ?? 0, expected[account] ?? 0];
      return unlessEqual(
        'ledger_differs',
        booked,
        amount,
        `The account ${account} has ${booked} for the order, not ${amount}.`,
      );
    }),
    ...unlessEqual('ledger_differs', onStatement, net, `The statement has ${onStatement} for the order, not ${net}.`),
  ];
}
