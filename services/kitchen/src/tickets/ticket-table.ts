import type { TicketState } from '@tiffin/contracts';
import { json, type Queries, type Tx } from '@tiffin/kit';
import type { Ticket } from './ticket.ts';

export const findTicket = (db: Queries, orderId: string): Promise<Ticket | undefined> =>
  db.first`select * from tickets where order_id = ${orderId}`;

export const loadTicket = (tx: Tx, orderId: string): Promise<Ticket> =>
  tx.one`select * from tickets where order_id = ${orderId}`;

/** Newest first: order IDs grow with time. */
export const ticketsBefore = (
  db: Queries,
  storeId: string,
  states: readonly TicketState[],
  orderId: string,
  limit: number,
): Promise<Ticket[]> => db.all`
  select * from tickets where store_id = ${storeId} and order_id < ${orderId} and state = any(${states})
  order by order_id desc limit ${limit}`;

/** Leaves a ticket that is already there as it is. */
export const insertTicket = (tx: Tx, ticket: Ticket): Promise<number> => tx.run`
  insert into tickets (order_id, version, state, store_id, consumer_id, lines, note, revision)
  values (${ticket.orderId}, ${ticket.version}, ${ticket.state}, ${ticket.storeId}, ${ticket.consumerId},
          ${json(ticket.lines)}, ${ticket.note}, ${ticket.revision})
  on conflict do nothing`;

export const updateTicket = (tx: Tx, ticket: Ticket): Promise<void> => tx.one`
  update tickets
  set version = ${ticket.version}, state = ${ticket.state}, lines = ${json(ticket.lines)}, revision = ${ticket.revision},
      accept_by = ${ticket.acceptBy}, ready_at = ${ticket.readyAt}, changed_in = pg_current_xact_id()
  where order_id = ${ticket.orderId}`;

export const findPickupPoint = (
  db: Queries,
  orderId: string,
): Promise<{ state: TicketState; name: string; address: string } | undefined> => db.first`
  select state, name, address from tickets join stores on stores.id = store_id where order_id = ${orderId}`;
