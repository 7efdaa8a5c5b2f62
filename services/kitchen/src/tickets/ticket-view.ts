import { afterRemovals, cancelCause, fulfilment, linesView, ticketState } from '@tiffin/contracts';
import { namedObject } from '@tiffin/kit';
import { z } from 'zod';
import type { Ticket } from './ticket.ts';

export const ticketView = namedObject('Ticket', {
  orderId: z.string(),
  storeId: z.string(),
  state: ticketState,
  lines: linesView.describe('What to make'),
  removedLines: linesView.describe('What the store has taken off'),
  note: z.string().nullable(),
  acceptBy: z.date().nullable(),
  readyAt: z.date().nullable(),
  fulfilment,
  handedOverAt: z.date().nullable().describe('When the customer, or the rider, took it'),
  notCollectedAt: z.date().nullable(),
  cancelCause: cancelCause.nullable(),
  unacknowledged: z.boolean().describe('It is cancelled, and nobody at the store has acknowledged that'),
});

export function viewOf(ticket: Ticket): z.input<typeof ticketView> {
  const { left, removed } = afterRemovals(ticket.lines, ticket.removals);
  return {
    ...ticket,
    lines: left,
    removedLines: removed,
    fulfilment: ticket.pickup ? 'pickup' : 'delivery',
    unacknowledged: ticket.cancelCause !== null && !ticket.acknowledged,
  };
}
