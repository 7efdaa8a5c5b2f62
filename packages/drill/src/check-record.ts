import { checkEnding } from './check-ending.ts';
import type { Card, Observed } from './observe.ts';
import type { Accepted, AcceptedOrder, Finding, Line, SeenLine, SeenOrder } from './record.ts';
import { countUnits, doubled, isDecided, lost } from './record.ts';
import { worthOf } from './traffic/dues.ts';
import { unitPriceOf } from './traffic/menu.ts';

const unitOf = (itemId: string, options: string[]): string => [itemId, ...options.toSorted()].join(' with ');

const askedText = (line: Line): string =>
  `${line.quantity} ${unitOf(line.itemId, line.options)} at ${unitPriceOf(line)}`;

const seenText = ({ itemId, options = [], quantity, price }: SeenLine): string =>
  `${quantity} ${unitOf(
    itemId,
    options.map(({ id }) => id),
  )} at ${price}`;

/** Whether the order is what the customer asked for, at the menu's prices. */
function* checkContents({ id, ordered, revision }: AcceptedOrder, order: SeenOrder): Generator<Finding> {
  const { lines, fulfilment = 'delivery', tip = 0 } = ordered;
  if (order.fulfilment !== fulfilment) yield lost(id, `It is for ${order.fulfilment}, and not for ${fulfilment}.`);
  if (order.tip !== tip) yield (order.tip > tip ? doubled : lost)(id, `Its tip is ${order.tip}, and not ${tip}.`);

  // A revision that is refused shows in the reason. So does a cancel, which may have come before it or after it.
  if (revision && order.state !== 'APPROVED') return;
  const changed = revision && !order.reason ? [revision] : [];
  const wanted = new Map([...lines, ...changed].map((line) => [unitOf(line.itemId, line.options), askedText(line)]));
  const [asked, seen] = [[...wanted.values()], order.lines.map(seenText)].map((it) => it.toSorted().join(', '));
  if (seen !== asked) yield lost(id, `It has ${seen}, and should have ${asked}.`);
}

/** Each removal is one refund, unless a cancel has overtaken it and given all back. */
function* checkRemovals({ id, removals = [] }: AcceptedOrder, order: SeenOrder): Generator<Finding> {
  const [asked, seen] = [countUnits(removals.flat()), countUnits(order.removedLines)];
  if (seen !== asked) yield (seen > asked ? doubled : lost)(id, `It has ${seen} units removed, and not ${asked}.`);
  // A cancel that overtakes the capture fails the refund, and then denies the request that took its place.
  const refunds = order.refunds.filter(({ removal, state }) => removal && state !== 'FAILED' && state !== 'DENIED');
  if (refunds.length > removals.length)
    yield doubled(id, `It has ${refunds.length} refunds for ${removals.length} removals.`);
  if (order.state !== 'APPROVED') return;
  for (const due of removals.map((units) => worthOf(order, units))) {
    if (!refunds.some(({ state, amount }) => state === 'SUCCEEDED' && amount === due))
      yield lost(id, `It does not show the ${due} that a removal is worth as refunded.`);
  }
}

function* checkOrder(accepted: AcceptedOrder, order: SeenOrder): Generator<Finding> {
  const { id, canceled, refund: asked, byHand, lostInDispute } = accepted;
  if (!isDecided(order)) return yield lost(id, `It is still ${order.state}.`);
  // A refusal is a decision too, and shows in the reason.
  if (canceled && order.state === 'APPROVED' && !order.reason)
    yield lost(id, 'Its cancel was accepted, and never decided.');
  yield* checkContents(accepted, order);
  yield* checkRemovals(accepted, order);
  const refund = order.refunds.find((candidate) => candidate.id === asked?.id);
  if (asked && refund?.state !== 'SUCCEEDED') yield lost(id, `Its refund is ${refund?.state ?? 'missing'}.`);
  if (asked && refund && refund.amount !== asked.amount)
    yield (refund.amount > asked.amount ? doubled : lost)(id, `Its refund is ${refund.amount}, not ${asked.amount}.`);
  const outside = byHand ?? lostInDispute;
  if (outside && !order.refunds.some(({ adopted, amount }) => adopted && amount === outside))
    yield lost(id, `It does not show the ${outside} that was refunded by hand, or lost in a dispute.`);
  const made = asked || outside ? 1 : 0;
  const { length } = order.refunds.filter(({ removal }) => !removal);
  if (length > made) yield doubled(id, `It has ${length} refunds, and should have ${made}.`);
}

function* checkCard(accepted: AcceptedOrder, order: SeenOrder, card: Card): Generator<Finding> {
  const { id, refund, removals = [], byHand = 0 } = accepted;
  const { taken, refunded } = card;
  if (taken > order.total) yield doubled(id, `The card has ${taken} held or captured, for a total of ${order.total}.`);
  if (!isDecided(order)) return;
  const owed = removals.reduce((sum, units) => sum + worthOf(order, units), refund?.amount ?? 0);
  // The rider keeps the tip, and beyond the rest of the total a refund comes back as points.
  const due = order.state === 'APPROVED' ? Math.min(owed, order.total - order.tip) + byHand : taken;
  if (refunded !== due)
    yield (refunded > due ? doubled : lost)(id, `The card got ${refunded} back, and is due ${due}.`);
}

function* checkTransfers({ owed }: Accepted, { transfers }: Observed): Generator<Finding> {
  yield* sharedKeys(
    'One payout made this transfer',
    transfers.map(({ id, transfer_group: key }) => ({ id, key })),
  );
  for (const { account, amount, paidUndecided } of owed) {
    const its = transfers.filter(({ destination }) => destination === account);
    const paid = its.reduce((sum, transfer) => sum + transfer.amount - transfer.amount_reversed, 0);
    if (paid !== amount) yield (paid > amount ? doubled : lost)(account, `It was paid ${paid}, and is due ${amount}.`);
    if (paidUndecided) yield doubled(account, 'Its reversed transfer was paid again before an operator had decided.');
  }
}

function* sharedKeys(what: string, made: { id: string; key: string | null }[]): Generator<Finding> {
  const firsts = new Map<string | null, string>();
  for (const { id, key } of made) {
    if (firsts.has(key)) yield doubled(id, `${what} and ${firsts.get(key)}.`);
    else firsts.set(key, id);
  }
}

/** Checks every 202 against what the system has. */
export function* checkRecord(accepted: Accepted, observed: Observed): Generator<Finding> {
  const { orders, credits, runs, cards } = observed;
  const ordersById = new Map(orders.map((order) => [order.id, order]));
  for (const entry of accepted.orders) {
    const order = ordersById.get(entry.id);
    if (order) {
      yield* checkOrder(entry, order);
      yield* checkCard(entry, order, cards.get(entry.id) ?? { taken: 0, refunded: 0 });
      yield* checkEnding(entry, order, observed);
    } else yield lost(entry.id, 'The order was accepted, and does not exist.');
  }
  for (const id of accepted.credits) {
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
  yield* sharedKeys('One Idempotency-Key made this order', orderKeys);
  yield* sharedKeys('One Idempotency-Key made this credit', creditKeys);
  yield* checkTransfers(accepted, observed);
}
