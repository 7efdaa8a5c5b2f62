import { isDecided } from './lifecycle.ts';
import type { Observed } from './observe.ts';
import type { Accepted, AcceptedOrder, Finding, SeenOrder } from './record.ts';

const lost = (subject: string, detail: string): Finding => ({ kind: 'lost', subject, detail });
const doubled = (subject: string, detail: string): Finding => ({ kind: 'doubled', subject, detail });

function* checkOrder(accepted: AcceptedOrder, order: SeenOrder, onCard: number): Generator<Finding> {
  const { id, canceled, revision, refundId } = accepted;
  if (!isDecided(order)) return yield lost(id, `It is still ${order.state}.`);
  // A refusal is a decision too, and shows in the reason.
  if (order.state === 'APPROVED' && !order.reason) {
    if (canceled) yield lost(id, 'Its cancel was accepted, and never decided.');
    if (revision && order.lines.find(({ itemId }) => itemId === revision.itemId)?.quantity !== revision.quantity)
      yield lost(id, 'Its revision was accepted, and never decided.');
  }
  const refund = order.refunds.find((candidate) => candidate.id === refundId);
  if (refundId && refund?.state !== 'SUCCEEDED') yield lost(id, `Its refund is ${refund?.state ?? 'missing'}.`);
  if (order.refunds.length > 1) yield doubled(id, `One request made ${order.refunds.length} refunds.`);
  if (onCard > order.total)
    yield doubled(id, `The card has ${onCard} held or captured, for a total of ${order.total}.`);
}

function* sharedKeys(what: string, made: { id: string; key: string | null }[]): Generator<Finding> {
  const firsts = new Map<string | null, string>();
  for (const { id, key } of made) {
    if (firsts.has(key)) yield doubled(id, `One Idempotency-Key made this ${what} and ${firsts.get(key)}.`);
    else firsts.set(key, id);
  }
}

/** Checks every 202 against what the system has. */
export function* checkRecord(accepted: Accepted, { orders, credits, runs, onCard }: Observed): Generator<Finding> {
  const ordersById = new Map(orders.map((order) => [order.id, order]));
  for (const entry of accepted.orders) {
    const order = ordersById.get(entry.id);
    if (order) yield* checkOrder(entry, order, onCard.get(entry.id) ?? 0);
    else yield lost(entry.id, 'The order was accepted, and does not exist.');
  }
  for (const { id } of accepted.credits) {
    const state = credits.find((credit) => credit.id === id)?.state ?? 'missing';
    if (state !== 'DONE' && state !== 'REFUSED') yield lost(id, `The credit is ${state}.`);
  }
  for (const id of accepted.runs) {
    const state = runs.find((run) => run.id === id)?.state ?? 'missing';
    if (state !== 'DONE') yield lost(id, `The payout run is ${state}.`);
  }
  const [orderKeys, creditKeys] = [
    orders.map(({ id, note }) => ({ id, key: note })),
    credits.map(({ id, reason }) => ({ id, key: reason })),
  ];
  yield* sharedKeys('order', orderKeys);
  yield* sharedKeys('credit', creditKeys);
}
