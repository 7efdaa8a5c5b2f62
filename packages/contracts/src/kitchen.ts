import { command, commands, event, events, lookup } from '@tiffin/kit';
import { z } from 'zod';
import { byOrder, id, instant, line, orderId, price, storeKey } from './values.ts';

export const menuItem = z.object({ id, name: z.string(), price });
export type MenuItem = z.infer<typeof menuItem>;

const byStore = (data: { storeId: string }): string => storeKey(data.storeId);

export const kitchenCommands = commands('kitchen', {
  /** Checks the order's prices and delivery fee against the store's own. The store is not told of it yet. */
  CreateTicket: command(
    z.object({ orderId, storeId: id, lines: z.array(line), deliveryFee: price, note: z.string().nullable() }),
    byOrder,
    ['store_closed', 'item_unavailable', 'price_changed'],
  ),
  /** Shows the ticket to the store. */
  ConfirmTicket: command(z.object({ orderId }), byOrder),
  /** Undoes `CreateTicket`, even if that arrives later. */
  RejectTicket: command(z.object({ orderId, storeId: id }), byOrder),
});

export const kitchenEvents = events('kitchen', {
  StoreChanged: event(
    z.object({ storeId: id, version: z.int(), name: z.string(), deliveryFee: price, open: z.boolean() }),
    byStore,
  ),
  /** A menu can be larger than a message, so it comes in parts. After the last, items of older versions are gone. */
  MenuChanged: event(z.object({ storeId: id, version: z.int(), items: z.array(menuItem), last: z.boolean() }), byStore),
  /** The store will cook the order, so the card is charged. */
  TicketAccepted: event(z.object({ orderId, storeId: id, readyAt: instant }), byOrder),
});

/** A store's delivery fee and those of the items that it sells, or null if there is no such store. */
export const storeOffer = lookup('kitchen', 'offer', {
  query: z.object({ storeId: id, itemIds: z.array(id) }),
  response: z.object({ deliveryFee: price, items: z.array(menuItem) }).nullable(),
});
