// An accepted order must end, or stand in the operators' queue within a bounded time.
import { type Detail, type Difference, found } from '../check.ts';
import { repairs } from '../repairs.ts';
import { hasEnded, type Order, type OrderView } from './order-view.ts';
import type { Queue } from './queue.ts';
import { ACCEPTED_TO_READY, failureOf } from './state-rules.ts';

const HOUR_MS = 3_600_000;
/** A store can promise food for a day from now. The hour is for clocks that differ. */
const FURTHEST_AHEAD_MS = 25 * HOUR_MS;

const isOver = (order: Order): boolean =>
  hasEnded(order) || order.deliveredAt !== null || order.undelivered?.resolution?.fault === 'customer';

/** The earliest time from which the order or its ticket says that the food is due. There is none before acceptance. */
function dueAt({ progress, expectedAt, promisedAt, placedAt }: Order, { ticket }: OrderView): number | undefined {
  // An order that version 0.1 accepted is expected an hour after it was placed, whatever its ticket says.
  if (progress !== null && expectedAt === null) return Date.parse(placedAt) + HOUR_MS;
  const onTicket = ticket && ACCEPTED_TO_READY.includes(ticket.state) && ticket.readyAt;
  const times = [expectedAt, onTicket].flatMap((time) => (time ? Date.parse(time) : []));
  // Delays excuse an hour at most.
  if (promisedAt) times.push(Date.parse(promisedAt) + HOUR_MS);
  return times.length > 0 ? Math.min(...times) : undefined;
}

function whyStranded(order: Order, view: OrderView, { now, lateAfterMs }: Queue): Detail {
  if (order.undelivered || failureOf(view)) return 'It was not delivered';
  const due = dueAt(order, view);
  if (due === undefined) return false;
  if (due + lateAfterMs <= now) return `It has been expected since ${new Date(due).toJSON()}`;
  return due > now + FURTHEST_AHEAD_MS && `It is expected at ${new Date(due).toJSON()}, which no store can promise`;
}

export function strandedDifferences(order: Order, view: OrderView, queue: Queue): Difference[] {
  const why = !isOver(order) && !queue.orderIds.has(order.id) && whyStranded(order, view, queue);
  const canBeDelayed = !queue.broken && ['ACCEPTED', 'COOKING'].includes(view.ticket?.state ?? '');
  return found(
    'order_stranded',
    canBeDelayed ? repairs.expectAgain(order.id) : repairs.stranded(),
    why && `${why}, and the operators' queue ${queue.broken ? 'cannot be read' : 'does not list it'}.`,
  );
}
