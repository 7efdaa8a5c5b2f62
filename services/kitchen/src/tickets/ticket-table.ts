import { json, type Queries, type Tx } from '@tiffin/kit';
import type { Ticket } from './ticket.ts';

export const findTicket = (db: Queries, orderId: string): Promise<Ticket | undefined> =>
  db.first`select * from tickets where order_id = ${orderId}`;

export const insertTicket = (tx: Tx, ticket: Ticket): Promise<number> => tx.run`
  insert into tickets (order_id, store_id, state, lines, note)
  values (${ticket.orderId}, ${ticket.storeId}, ${ticket.state}, ${json(ticket.lines)}, ${ticket.note})
  on conflict do nothing`;
