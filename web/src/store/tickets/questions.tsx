// What the tablet asks before a change to a ticket. Each question names its order, and is steady, since its buttons may
// open under the finger that asked.
import { useState, type ReactNode } from 'react';
import { api, apiUrl, type Ticket } from '../../api/index.ts';
import { Question } from '../../ui/confirm.tsx';
import { shortId, time } from '../../ui/index.ts';
import { MINUTES, MinutesField } from './minutes-field.tsx';
import { TicketLines } from './ticket-lines.tsx';

export interface QuestionProps {
  ticket: Ticket;
  onChange: (after: Ticket) => void;
  /** The order has taken the store's cancel, which reaches the ticket later. */
  onCancel: () => void;
  onClose: () => void;
}

export function Reject({ ticket: { orderId, lines }, onChange, onClose }: QuestionProps): ReactNode {
  return (
    <Question
      steady
      question={`Reject order ${shortId(orderId)}?`}
      submit="Yes, reject it"
      kind="danger"
      action={() => api.post(apiUrl('/api/tickets/{orderId}/reject', { orderId })).then(onChange)}
      onClose={onClose}
    >
      <TicketLines lines={lines} />
      <p>The order is canceled, and the customer pays nothing.</p>
    </Question>
  );
}

export function Delay({ ticket: { orderId, readyAt }, onChange, onClose }: QuestionProps): ReactNode {
  const minutesLeft = readyAt ? (Date.parse(readyAt) - Date.now()) / 60_000 : 0;
  const [readyInMinutes, setReadyInMinutes] = useState(MINUTES.find((it) => it >= minutesLeft + 5) ?? 120);
  return (
    <Question
      steady
      question={`Delay order ${shortId(orderId)}?`}
      submit="Set the new time"
      action={() => api.post(apiUrl('/api/tickets/{orderId}/delay', { orderId }), { readyInMinutes }).then(onChange)}
      onClose={onClose}
    >
      {readyAt && <p>It is due at {time(readyAt)}. The customer sees the new time.</p>}
      <MinutesField label="Ready in, from now" value={readyInMinutes} onChange={setReadyInMinutes} />
    </Question>
  );
}

export function CancelOrder({ ticket: { orderId, lines }, onCancel, onClose }: QuestionProps): ReactNode {
  return (
    <Question
      steady
      question={`Cancel order ${shortId(orderId)}?`}
      submit="Yes, cancel it"
      kind="danger"
      action={() => api.post(apiUrl('/api/orders/{id}/cancel', { id: orderId }), {}).then(onCancel)}
      onClose={onClose}
    >
      <TicketLines lines={lines} />
      <p>The customer gets everything back. If only some of it has run out, remove those items instead.</p>
    </Question>
  );
}

export function HandOver({ ticket: { orderId, lines }, onChange, onClose }: QuestionProps): ReactNode {
  return (
    <Question
      steady
      question={`Hand over order ${shortId(orderId)}?`}
      submit="Yes, hand it over"
      action={() => api.post(apiUrl('/api/tickets/{orderId}/hand-over', { orderId })).then(onChange)}
      onClose={onClose}
    >
      <TicketLines lines={lines} />
      <p>Check that the customer has this order number.</p>
    </Question>
  );
}

export function NotCollected({ ticket: { orderId, lines }, onChange, onClose }: QuestionProps): ReactNode {
  return (
    <Question
      steady
      question={`Stop waiting for order ${shortId(orderId)}?`}
      submit="Yes, nobody came"
      kind="danger"
      action={() => api.post(apiUrl('/api/tickets/{orderId}/not-collected', { orderId })).then(onChange)}
      onClose={onClose}
    >
      <TicketLines lines={lines} />
      <p>You can no longer hand it over. An operator decides who pays for it.</p>
    </Question>
  );
}
