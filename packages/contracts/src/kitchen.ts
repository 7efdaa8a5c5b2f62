import { command, commands, event, events, lookup, mustKnow } from '@tiffin/kit/declare';
import { z } from 'zod';
import { kitchenSteps, ticketOrder } from './choreography.ts';
import { line, removal } from './line.ts';
import { menuItem, optionGroup } from './menu.ts';
import { orderingRules } from './store.ts';
import { byOrder, contact, id, instant, orderId, price, storeKey } from './values.ts';

export const ticketState = z.enum([
  'CREATE_PENDING',
  'AWAITING_ACCEPTANCE',
  'REVISION_PENDING',
  'ACCEPTED',
  'COOKING',
  'READY',
  'REJECTED',
  'CANCELED',
  'WASTED',
]);
export type TicketState = z.infer<typeof ticketState>;

export const canceler = z.enum(['customer', 'store', 'operator']);
export type Canceler = z.infer<typeof canceler>;

export const cancelCause = z.enum(['store_rejected', 'accept_timeout', 'order_canceled']);
export type CancelCause = z.infer<typeof cancelCause>;

const lines = z.array(line);
const cancelResult = z.object({ wasted: z.boolean() });
const revision = z.object({ orderId, revision: z.int() });

export const kitchenCommands = commands('kitchen', {
  /** Checks the order against the store's own menu and rules. The store is not told of it yet. */
  CreateTicket: command(ticketOrder, byOrder, [
    'store_closed',
    'item_unavailable',
    'price_changed',
    'below_minimum_order',
    'outside_delivery_area',
    'pickup_unavailable',
  ]),
  /** Offers the ticket to the store, and starts the time that it has to accept. */
  ConfirmTicket: command(z.object({ orderId }), byOrder),
  /** Undoes `CreateTicket`, even if that arrives later. */
  RejectTicket: command(z.object({ orderId, storeId: id }), byOrder),
  /** Keeps the store from accepting while the order is revised, and checks the prices of the units that it adds. */
  LockTicket: command(revision.extend({ lines }), byOrder, [
    'already_accepted',
    'ticket_canceled',
    'revision_abandoned',
    'item_unavailable',
    'price_changed',
  ]),
  /** Undoes `LockTicket`, even if that arrives later. */
  UnlockTicket: command(revision, byOrder),
  /** Gives the ticket its new lines, and unlocks it. */
  ReviseTicket: command(revision.extend({ lines }), byOrder),
  /**
   * Grants a cancellation, and says whether food was wasted. Only a customer can be refused: once cooking has begun or,
   * if their pickup order is `late`, once it is ready.
   */
  CancelTicket: command(
    z.object({ orderId, by: canceler, late: mustKnow(z.literal(true)).optional() }),
    byOrder,
    ['already_cooking'],
    cancelResult,
  ),
  /** The same for a cancellation that delivery has granted, so it cannot be refused. */
  CloseTicket: command(z.object({ orderId }), byOrder, [], cancelResult),
});

const byStore = (data: { storeId: string }): string => storeKey(data.storeId);

/** The ticket after the event. `version` grows with each. */
const ticket = z.object({ orderId, storeId: id, version: z.int(), state: ticketState });
/** `pickup` is set if the customer collects the order, which then needs no rider. */
const ticketOrPickup = ticket.extend({ pickup: mustKnow(z.literal(true)).optional() });

const storeOnOffer = z.object({ deliveryFee: price, open: z.boolean(), rules: orderingRules.optional() });
const menuPart = z.object({ items: z.array(menuItem), optionGroups: z.array(optionGroup).optional() });

export const kitchenEvents = events('kitchen', {
  ...kitchenSteps,
  /** `open` is false for a store that is not active, whatever its own switch says. */
  StoreChanged: event(z.object({ storeId: id, version: z.int(), name: z.string(), ...storeOnOffer.shape }), byStore),
  /** A menu can be larger than a message, so it comes in parts. After the last, what older versions had is gone. */
  MenuChanged: event(z.object({ storeId: id, version: z.int(), ...menuPart.shape, last: z.boolean() }), byStore),
  TicketOffered: event(ticket, byOrder),
  /** The store will cook the order, so the card is charged. */
  TicketAccepted: event(ticketOrPickup.extend({ readyAt: instant }), byOrder),
  /** The store expects the food at another time. */
  TicketDelayed: event(ticketOrPickup.extend({ readyAt: instant }), byOrder),
  /** The order refunds these units. If nothing is left, it cancels the ticket. */
  TicketLinesRemoved: event(ticket.extend({ removal }), byOrder),
  TicketStarted: event(ticket, byOrder),
  TicketReady: event(ticketOrPickup, byOrder),
  /** The customer has collected a pickup order. Its ticket stays READY, as it does when a rider takes it. */
  TicketHandedOver: event(ticket.extend({ at: instant }), byOrder),
  /** The store has stopped waiting for the customer of a pickup order. */
  TicketNotCollected: event(ticket.extend({ at: instant }), byOrder),
  /** The ticket is CANCELED or WASTED. Unless the order asked for that, the order follows. */
  TicketCanceled: event(ticket.extend({ cause: cancelCause }), byOrder),
});

/** A store's rules, and those of the items that it sells with their option groups. Null if there is no such store. */
export const storeOffer = lookup('kitchen', 'offer', {
  query: z.object({ storeId: id, itemIds: z.array(id) }),
  response: z.object({ ...storeOnOffer.partial({ open: true }).shape, ...menuPart.shape }).nullable(),
});

/** Null if there is no such store. */
export const storeContact = lookup('kitchen', 'contact', {
  query: z.object({ storeId: id }),
  response: contact.nullable(),
});

export const itemToCarry = z.object({ name: z.string(), options: z.array(z.string()), quantity: z.int() });

/** Where an order is picked up, how far its ticket has come, and what is in it. Version 0.1 names no items. */
export const pickupPoint = lookup('kitchen', 'pickup', {
  query: z.object({ orderId }),
  response: z
    .object({ state: ticketState, name: z.string(), address: z.string(), items: z.array(itemToCarry).optional() })
    .nullable(),
});
