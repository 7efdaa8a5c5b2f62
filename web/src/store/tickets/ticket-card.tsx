import { useState, type ReactNode } from 'react';
import type { Ticket } from '../../api/index.ts';
import { Badge, LineDetails, shortId, time } from '../../ui/index.ts';
import { isCanceled, isNew } from './board.ts';
import { TicketActions } from './ticket-actions.tsx';
import { TicketLines } from './ticket-lines.tsx';

function cancellation({ state, cancelCause, handedOverAt }: Ticket): string {
  if (cancelCause === 'accept_timeout')
    return 'Nobody accepted it in time, so it was canceled. Do not cook this order.';
  if (handedOverAt) return 'Canceled after it left the kitchen.';
  return state === 'WASTED' ? 'Canceled. Stop cooking, and do not hand it over.' : 'Canceled. Do not cook this order.';
}

/** Why nothing can be done with a ticket for the moment. */
function reasonToWait(ticket: Ticket, hasAskedToCancel: boolean): string | undefined {
  if (isCanceled(ticket)) return undefined;
  if (ticket.state === 'REVISION_PENDING') return 'The customer is changing this order.';
  if (ticket.lines.length === 0) return 'Every item is removed, so the order is being canceled.';
  return hasAskedToCancel ? 'The order is being canceled.' : undefined;
}

function RemovedLines({ lines }: { lines: Ticket['removedLines'] }): ReactNode {
  return (
    <ul className="lines removed">
      {lines.map(({ lineId, name, quantity, options, note }) => (
        <li key={lineId}>
          <s>
            {quantity} × {name}
            <LineDetails options={options} note={note} />
          </s>{' '}
          <span>Removed</span>
        </li>
      ))}
    </ul>
  );
}

interface TicketCardProps {
  ticket: Ticket;
  connections: number;
  onChange: (after: Ticket) => void;
}

export function TicketCard({ ticket, connections, onChange }: TicketCardProps): ReactNode {
  const { orderId, state, lines, removedLines, note, acceptBy, readyAt, fulfilment } = ticket;
  const [hasAskedToCancel, setAskedToCancel] = useState(false);
  const wait = reasonToWait(ticket, hasAskedToCancel);
  const look = isCanceled(ticket) ? 'canceled' : isNew(ticket) ? 'new' : '';
  const due = isNew(ticket) ? acceptBy : readyAt;
  return (
    <article className={`card stack ticket ${look}`} aria-label={`Ticket ${shortId(orderId)}`}>
      <div>
        <div className="row spread">
          <h3>Order {shortId(orderId)}</h3>
          <span>
            {fulfilment === 'pickup' && <Badge state="pickup" />}{' '}
            {isCanceled(ticket) ? <Badge state="canceled" tone="bad" /> : <Badge state={state} />}
          </span>
        </div>
        {due && !isCanceled(ticket) && (
          <small>
            {isNew(ticket) ? 'Accept by' : 'Due at'} {time(due)}
          </small>
        )}
      </div>
      {isCanceled(ticket) && <p className="note bad">{cancellation(ticket)}</p>}
      {lines.length > 0 && <TicketLines lines={lines} />}
      {removedLines.length > 0 && <RemovedLines lines={removedLines} />}
      {note && <p className="note">Note: {note}</p>}
      {wait ? (
        <p className="note warn">{wait}</p>
      ) : (
        <TicketActions
          ticket={ticket}
          connections={connections}
          onChange={onChange}
          onCancel={() => setAskedToCancel(true)}
        />
      )}
    </article>
  );
}
