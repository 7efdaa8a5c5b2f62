// The ticket and the delivery that an order calls for.
import { type Detail, type Difference, found, mismatches, timeOf } from '../check.ts';
import { repairs } from '../repairs.ts';
import { deliveryDifferences } from './delivery-rules.ts';
import { hasEnded, type Line, type Order, type OrderView, type Ticket, wasPickedUp } from './order-view.ts';
import { describeUnits } from './removal-rules.ts';

export const ACCEPTED_TO_READY = ['ACCEPTED', 'COOKING', 'READY'];

function describe({ quantity, itemId, price, options = [] }: Line): string {
  const chosen = options.map((option) => `${option.id} at ${option.price}`).join(' and ');
  return `${quantity} ${itemId} at ${price}${chosen && ` (with ${chosen})`}`;
}

function lineDetails(order: Order, ticket: Ticket): Detail[] {
  const [ordered, onTicket] = [order, ticket].map(({ lines }) => lines.map(describe).join(', '));
  if (ordered !== onTicket) return [`The order has ${ordered}, but the ticket ${onTicket}.`];
  return order.lines.flatMap(({ lineId, itemId, taxBp }, index) => {
    const line = ticket.lines[index];
    // A line that version 0.1 has written has neither.
    return lineId && line?.lineId ? mismatches(`The ticket's line of ${itemId}`, line, { lineId, taxBp }) : [];
  });
}

function removalDetail(order: Order, ticket: Ticket): Detail {
  const [ordered, onTicket] = [order, ticket].map(
    ({ removals }) => removals.map(({ id, lines }) => `${id} (${describeUnits(lines)})`).join(', ') || 'none',
  );
  return ordered !== onTicket && `The order has the removals ${ordered}, but the ticket ${onTicket}.`;
}

function timeDetails(order: Order, { readyAt, handedOverAt }: Ticket): Detail[] {
  const times = { readyAt: timeOf(readyAt), handedOverAt: timeOf(handedOverAt) };
  const pickup = order.fulfilment === 'pickup';
  // Version 0.1 kept neither an expected time nor a rider's pickup.
  return [
    ...(order.expectedAt ? mismatches('The ticket', times, { readyAt: order.expectedAt }) : []),
    ...(pickup && !hasEnded(order) ? mismatches('The ticket', times, { handedOverAt: order.deliveredAt }) : []),
    !pickup &&
      handedOverAt !== null &&
      !wasPickedUp(order) &&
      'The ticket is handed over, and no rider has picked it up.',
  ];
}

/** A cancellation that version 0.1 stored has no cause. */
function cancelDetails({ progress }: Order, { state, cancelCause, acknowledged }: Ticket): Detail[] {
  const isCanceled = state === 'CANCELED' || state === 'WASTED';
  const causes = progress === null ? ['order_canceled', 'store_rejected', 'accept_timeout'] : ['order_canceled'];
  return [
    cancelCause !== null &&
      !(isCanceled && causes.includes(cancelCause)) &&
      `The ticket is ${state} and was ${progress ? '' : 'never '}accepted, yet has the cause ${cancelCause}.`,
    acknowledged && !isCanceled && `The ticket is ${state}, yet its cancellation is acknowledged.`,
  ];
}

/** What the rider or the store has said about an order that did not reach its customer. */
export function failureOf({ ticket, delivery }: OrderView): { at: string | null; reason: string | null } | undefined {
  if (ticket?.notCollectedAt) return { at: timeOf(ticket.notCollectedAt), reason: 'not_collected' };
  return delivery?.state === 'FAILED' ? { at: timeOf(delivery.changedAt), reason: delivery.failure } : undefined;
}

function undeliveredDetails(order: Order, view: OrderView): Detail[] {
  const { undelivered, progress, fulfilment } = order;
  const failure = failureOf(view);
  if (!failure)
    return [Boolean(undelivered) && 'The order is undelivered, and neither its rider nor its store says so.'];
  if (progress !== (fulfilment === 'pickup' ? 'ready' : 'on_the_way'))
    return [`It has failed as ${failure.reason}, but the order's progress is ${progress ?? 'none'}.`];
  // An order that has been cancelled takes no note of a failure.
  if (!undelivered) return [!hasEnded(order) && `It has failed as ${failure.reason}, and the order does not know.`];
  return mismatches('The undelivered order', undelivered, failure);
}

function pickupProgressOf({ state, handedOverAt }: Ticket): string | undefined {
  if (handedOverAt) return state === 'READY' ? 'delivered' : undefined;
  return ACCEPTED_TO_READY.includes(state) ? state.toLowerCase() : undefined;
}

function progressOf({ ticket, delivery }: OrderView): string | null | undefined {
  if (ticket?.state === 'AWAITING_ACCEPTANCE') return delivery || ticket.handedOverAt ? undefined : null;
  if (ticket?.pickup) return delivery ? undefined : pickupProgressOf(ticket);
  if (!ticket || !delivery) return undefined;
  if (ticket.state === 'READY' && ['PICKED_UP', 'FAILED'].includes(delivery.state)) return 'on_the_way';
  if (ticket.state === 'READY' && delivery.state === 'DELIVERED') return 'delivered';
  const isWaiting = ACCEPTED_TO_READY.includes(ticket.state) && ['WAITING', 'ASSIGNED'].includes(delivery.state);
  return isWaiting ? ticket.state.toLowerCase() : undefined;
}

function hasEndedEverywhere({ wasted, progress }: Order, { ticket, delivery }: OrderView): boolean {
  // A ticket that its store never saw is at version 0.
  const endOfTicket = wasted ? 'WASTED' : ticket?.version ? 'CANCELED' : 'REJECTED';
  if ((ticket?.state ?? 'REJECTED') !== endOfTicket || wasted === (progress === null || progress === 'accepted'))
    return false;
  if (ticket?.pickup) return !delivery && (progress === 'delivered') === (ticket.handedOverAt !== null);
  if (progress === null) return !delivery;
  const wasReady = progress !== 'accepted' && progress !== 'cooking';
  // The rider may have ended the delivery before the cancel reached it.
  const ends = progress === 'delivered' ? ['DELIVERED'] : ['CANCELED', 'FAILED'];
  return delivery !== undefined && ends.includes(delivery.state) && delivery.foodReady === wasReady;
}

function ticketDifferences(order: Order, { ticket }: OrderView): Difference[] {
  if (!ticket) return [];
  const { storeId, consumerId } = order;
  // An undo that came first leaves a ticket that knows only its store.
  const isBlank = ticket.state === 'REJECTED' && ticket.lines.length === 0;
  const pickup = order.fulfilment === 'pickup';
  const waiting = ticket.state === 'AWAITING_ACCEPTANCE';
  return [
    ...found(
      'owner_differs',
      repairs.row(),
      mismatches('The ticket', ticket, { storeId, consumerId: isBlank ? ticket.consumerId : consumerId }),
    ),
    ...found(
      'states_differ',
      repairs.resend(),
      !isBlank && [...lineDetails(order, ticket), ...mismatches('The ticket', ticket, { pickup })],
      removalDetail(order, ticket),
      timeDetails(order, ticket),
      cancelDetails(order, ticket),
      ticket.revision > order.revision && `The order has had ${order.revision} revisions, and the ticket more.`,
    ),
    ...found(
      'timer_missing',
      repairs.answerTicket(order.id),
      waiting && !ticket.willExpire && "No timer will end the store's time to accept the ticket.",
    ),
    ...found(
      'overdue_timer',
      repairs.timer(),
      waiting && ticket.willExpire && ticket.overdue && "The store's time to accept ended more than a day ago.",
    ),
  ];
}

export function stateDifferences(order: Order, view: OrderView): Difference[] {
  const others = `the ticket is ${view.ticket?.state ?? 'missing'} and the delivery ${view.delivery?.state ?? 'missing'}`;
  const detail = `The order is ${order.state}${order.progress ? ` (${order.progress})` : ''}, but ${others}.`;
  const agree = hasEnded(order) ? hasEndedEverywhere(order, view) : progressOf(view) === order.progress;
  return [
    ...found('states_differ', repairs.resend(), !agree && detail, undeliveredDetails(order, view)),
    ...ticketDifferences(order, view),
    ...deliveryDifferences(order, view),
  ];
}
