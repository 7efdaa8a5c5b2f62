import type { DeliveryState, deliveryEvents } from '@tiffin/contracts';
import { changeTo, type Change, type Decision } from '@tiffin/kit';
import type { Assignment, AssignmentOutcome } from '../assignments/assignment.ts';

export interface Delivery {
  readonly orderId: string;
  readonly version: number;
  /** When the version last grew. While it is ASSIGNED, that is when its rider got it. */
  readonly changedAt: Date;
  readonly state: DeliveryState;
  readonly riderId: string | null;
  /** When the delivery should get a rider. */
  readonly dueAt: Date;
  /** When the store expects the food or, once `foodReady`, when it was ready. */
  readonly readyAt: Date;
  readonly foodReady: boolean;
  /** The store has been a whole pickup timeout behind `readyAt`. A later delay does not make up for that. */
  readonly storeLate: boolean;
  /** The other riders who have carried the food. */
  readonly relieved: string[];
  /** The rider's reason, once it has FAILED. */
  readonly failure: string | null;
}

export type DeliveryEffect =
  | { readonly type: 'beginAssignment'; readonly riderId: string; readonly assignedBy: Assignment['assignedBy'] }
  | {
      readonly type: 'endAssignment';
      readonly riderId: string;
      readonly outcome: AssignmentOutcome;
      readonly hadFood: boolean;
    }
  | { readonly type: 'takeOffline'; readonly riderId: string };

type EventType = keyof typeof deliveryEvents;
export type DeliveryChange = Change<Delivery, { readonly type: EventType }, DeliveryEffect>;
type DeliveryRefusal = 'wrong_state' | 'not_ready';
export type DeliveryDecision = Decision<DeliveryChange, DeliveryRefusal>;

/** The time, and `TIFFIN_PICKUP_TIMEOUT`. */
export interface Clock {
  readonly now: Date;
  readonly timeoutMs: number;
}

/** A rider is sent this long before the food is expected. */
const LEAD_MS = 15 * 60_000;

export const hasRider = ({ state }: Delivery): boolean => state === 'ASSIGNED' || state === 'PICKED_UP';

const awaitsPickup = ({ state }: Delivery): boolean => state === 'WAITING' || state === 'ASSIGNED';

const moved = (delivery: Delivery, now: Date, type: EventType, ...effects: DeliveryEffect[]): DeliveryChange => ({
  state: { ...delivery, version: delivery.version + 1, changedAt: now },
  events: [{ type }],
  effects,
});

const ending = ({ riderId, state }: Delivery, outcome: AssignmentOutcome): DeliveryEffect[] =>
  riderId ? [{ type: 'endAssignment', riderId, outcome, hadFood: state === 'PICKED_UP' }] : [];

const dueFor = (readyAt: Date, now: Date): Date => new Date(Math.max(readyAt.getTime() - LEAD_MS, now.getTime()));

const dueBy = ({ dueAt }: Delivery, now: Date): Date => (dueAt < now ? dueAt : now);

/** A freed job is due at once, whatever `dueAt` was. */
const freed = (delivery: Delivery, now: Date, why: AssignmentOutcome, dueAt = dueBy(delivery, now)): DeliveryChange =>
  moved({ ...delivery, state: 'WAITING', riderId: null, dueAt }, now, 'DeliveryWaiting', ...ending(delivery, why));

const hasTimedOut = (since: Date, { now, timeoutMs }: Clock): boolean => since.getTime() + timeoutMs <= now.getTime();

/** Such a delivery gets no rider from dispatch until its food is ready. */
export const isStoreLate = (delivery: Delivery, clock: Clock): boolean =>
  awaitsPickup(delivery) && !delivery.foodReady && (delivery.storeLate || hasTimedOut(delivery.readyAt, clock));

// What the kitchen reports

export function newDelivery(orderId: string, readyAt: Date, now: Date): DeliveryChange {
  const untouched = { version: 0, riderId: null, foodReady: false, storeLate: false, relieved: [], failure: null };
  const times = { changedAt: now, readyAt, dueAt: dueFor(readyAt, now) };
  return moved({ orderId, state: 'WAITING', ...untouched, ...times }, now, 'DeliveryWaiting');
}

/** A rider who would now be early is free for other work. The job keeps its place in the queue if it is still due. */
export function delay(delivery: Delivery, readyAt: Date, clock: Clock): DeliveryChange {
  if (!awaitsPickup(delivery) || delivery.foodReady) return changeTo(delivery);
  const delayed = { ...delivery, readyAt, storeLate: isStoreLate(delivery, clock) };
  const dueAt = dueFor(readyAt, clock.now);
  if (dueAt <= clock.now) return changeTo({ ...delayed, dueAt: dueBy(delivery, clock.now) });
  return delivery.riderId ? freed(delayed, clock.now, 'store_delayed', dueAt) : changeTo({ ...delayed, dueAt });
}

/** Food that is ready early needs its rider now. */
export const markReady = (delivery: Delivery, now: Date): DeliveryChange =>
  changeTo({ ...delivery, foodReady: true, readyAt: now, dueAt: dueBy(delivery, now) });

export const cancel = (delivery: Delivery, now: Date): DeliveryChange =>
  awaitsPickup(delivery) || hasRider(delivery)
    ? moved({ ...delivery, state: 'CANCELED' }, now, 'DeliveryCanceled', ...ending(delivery, 'canceled'))
    : changeTo(delivery);

export const cancelBeforePickup = (delivery: Delivery, now: Date): Decision<DeliveryChange, 'already_picked_up'> =>
  awaitsPickup(delivery) || delivery.state === 'CANCELED' ? cancel(delivery, now) : { refuse: 'already_picked_up' };

// Dispatch and the operator

export const isDue = (delivery: Delivery, clock: Clock): boolean =>
  delivery.dueAt <= clock.now && !isStoreLate(delivery, clock);

export const assign = (delivery: Delivery, riderId: string, now: Date): DeliveryDecision =>
  delivery.state === 'WAITING'
    ? moved({ ...delivery, state: 'ASSIGNED', riderId }, now, 'RiderAssigned', {
        type: 'beginAssignment',
        riderId,
        assignedBy: 'dispatch',
      })
    : { refuse: 'wrong_state' };

/** After pickup, the new rider takes the food over from the old one. */
export function reassign(delivery: Delivery, riderId: string, clock: Clock): DeliveryDecision {
  if (!awaitsPickup(delivery) && !hasRider(delivery)) return { refuse: 'wrong_state' };
  if (delivery.riderId === riderId) return changeTo(delivery);
  const effects: DeliveryEffect[] = [
    ...ending(delivery, 'reassigned'),
    { type: 'beginAssignment', riderId, assignedBy: 'operator' },
  ];
  if (awaitsPickup(delivery)) {
    const storeLate = isStoreLate(delivery, clock);
    return moved({ ...delivery, state: 'ASSIGNED', riderId, storeLate }, clock.now, 'RiderAssigned', ...effects);
  }
  const relieved = [...delivery.relieved, delivery.riderId ?? riderId].filter((it) => it !== riderId);
  return moved({ ...delivery, riderId, relieved }, clock.now, 'RiderRelieved', ...effects);
}

/** When the pickup timeout of an ASSIGNED delivery starts. */
function waitBegins({ foodReady, storeLate, readyAt, dueAt, changedAt }: Delivery): Date {
  const [ready, assigned] = [readyAt.getTime(), changedAt.getTime()];
  // Only an operator sends a rider to a store that is late already.
  if (foodReady || storeLate) return new Date(Math.max(ready, assigned));
  // One short delay after another must not keep a rider for longer than a store that says nothing.
  return new Date(Math.min(ready, Math.max(dueAt.getTime(), assigned) + LEAD_MS));
}

/** Frees a rider who has left ready food waiting, or whose store is late. */
export function expire(delivery: Delivery, clock: Clock): DeliveryChange {
  const { state, riderId, foodReady } = delivery;
  if (state !== 'ASSIGNED' || !riderId || !hasTimedOut(waitBegins(delivery), clock)) return changeTo(delivery);
  if (!foodReady) return freed({ ...delivery, storeLate: true }, clock.now, 'store_late');
  const change = freed(delivery, clock.now, 'timed_out');
  return { ...change, effects: [...change.effects, { type: 'takeOffline', riderId }] };
}

// The rider

export const decline = (delivery: Delivery, now: Date): DeliveryDecision =>
  delivery.state === 'ASSIGNED' ? freed(delivery, now, 'declined') : { refuse: 'wrong_state' };

/** A rider who already has the food keeps the job. */
export const goOffline = (delivery: Delivery, now: Date): DeliveryChange =>
  delivery.state === 'ASSIGNED' ? freed(delivery, now, 'went_offline') : changeTo(delivery);

export function pickUp(delivery: Delivery, foodReady: boolean, now: Date): DeliveryDecision {
  if (delivery.state !== 'ASSIGNED') return { refuse: 'wrong_state' };
  return foodReady ? moved({ ...delivery, state: 'PICKED_UP' }, now, 'DeliveryPickedUp') : { refuse: 'not_ready' };
}

export const complete = (delivery: Delivery, now: Date): DeliveryDecision =>
  delivery.state === 'PICKED_UP'
    ? moved({ ...delivery, state: 'DELIVERED' }, now, 'DeliveryCompleted', ...ending(delivery, 'delivered'))
    : { refuse: 'wrong_state' };

export const fail = (delivery: Delivery, failure: string, now: Date): DeliveryDecision =>
  delivery.state === 'PICKED_UP'
    ? moved({ ...delivery, state: 'FAILED', failure }, now, 'DeliveryFailed', ...ending(delivery, 'failed'))
    : { refuse: 'wrong_state' };
