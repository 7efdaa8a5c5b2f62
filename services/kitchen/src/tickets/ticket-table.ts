import { line, notesOf, removal, withNotes, withoutNotes, type TicketState } from '@tiffin/contracts';
import { storedJson, type Queries, type Tx } from '@tiffin/kit';
import { z } from 'zod';
import type { Ticket } from './ticket.ts';

const storedLines = storedJson('list of lines', z.array(line));

const storedNotes = storedJson('notes on lines', z.record(z.string(), z.string()));

const storedRemovals = storedJson('removals', z.array(removal));

export type TicketRow = Omit<Ticket, 'lines' | 'removals'> & Record<'lines' | 'lineNotes' | 'removals', unknown>;

export const ticketOf = ({ lines, lineNotes, removals, ...row }: TicketRow): Ticket => ({
  ...row,
  lines: withNotes(storedLines.read(lines, row.orderId), storedNotes.read(lineNotes ?? {}, row.orderId)),
  removals: storedRemovals.read(removals, row.orderId),
});

const linesColumn = ({ lines }: Ticket): string => storedLines.write(withoutNotes(lines));
const notesColumn = ({ lines }: Ticket): string | null =>
  lines.some(({ note }) => note !== undefined) ? storedNotes.write(notesOf(lines)) : null;

export async function findTicket(db: Queries, orderId: string): Promise<Ticket | undefined> {
  const row = await db.first<TicketRow>`select * from tickets where order_id = ${orderId}`;
  return row && ticketOf(row);
}

export const loadTicket = async (db: Queries, orderId: string): Promise<Ticket> =>
  ticketOf(await db.one`select * from tickets where order_id = ${orderId}`);

/** Newest first: order IDs grow with time. */
export async function ticketsBefore(
  db: Queries,
  storeId: string,
  states: readonly TicketState[],
  orderId: string,
  limit: number,
): Promise<Ticket[]> {
  const rows = await db.all<TicketRow>`
    select * from tickets where store_id = ${storeId} and order_id < ${orderId} and state = any(${states})
    order by order_id desc limit ${limit}`;
  return rows.map(ticketOf);
}

/** The cancellations that nobody at the store has seen, newest first. */
export async function unacknowledgedBefore(
  db: Queries,
  storeId: string,
  states: readonly TicketState[],
  orderId: string,
  limit: number,
): Promise<Ticket[]> {
  const rows = await db.all<TicketRow>`
    select * from tickets
    where store_id = ${storeId} and order_id < ${orderId} and state = any(${states})
      and cancel_cause is not null and not acknowledged
    order by order_id desc limit ${limit}`;
  return rows.map(ticketOf);
}

/** Leaves a ticket that is already there as it is. */
export const insertTicket = (tx: Tx, ticket: Ticket): Promise<number> => tx.run`
  insert into tickets (order_id, version, state, store_id, consumer_id, lines, line_notes, note, pickup, revision)
  values (${ticket.orderId}, ${ticket.version}, ${ticket.state}, ${ticket.storeId}, ${ticket.consumerId},
          ${linesColumn(ticket)}, ${notesColumn(ticket)}, ${ticket.note}, ${ticket.pickup}, ${ticket.revision})
  on conflict do nothing`;

export const updateTicket = (tx: Tx, ticket: Ticket): Promise<void> => tx.one`
  update tickets
  set version = ${ticket.version}, state = ${ticket.state}, lines = ${linesColumn(ticket)},
      revision = ${ticket.revision}, accept_by = ${ticket.acceptBy}, ready_at = ${ticket.readyAt},
      removals = ${storedRemovals.write(ticket.removals)}, handed_over_at = ${ticket.handedOverAt},
      not_collected_at = ${ticket.notCollectedAt}, cancel_cause = ${ticket.cancelCause},
      acknowledged = ${ticket.acknowledged}, changed_in = pg_current_xact_id()
  where order_id = ${ticket.orderId}`;

export const saveLineNotes = (tx: Tx, ticket: Ticket): Promise<void> =>
  tx.one`update tickets set line_notes = ${notesColumn(ticket)} where order_id = ${ticket.orderId}`;

/** Those of the store's 20 latest tickets that are not on offer yet. */
export const pendingLately = (db: Queries, storeId: string): Promise<{ orderId: string }[]> => db.all`
  select order_id from (select order_id, state from tickets where store_id = ${storeId} order by order_id desc limit 20) as latest
  where state = 'CREATE_PENDING'`;
