import { useState, type ReactNode } from 'react';
import { api, apiUrl, hasCode, type Ticket } from '../../api/index.ts';
import { Answer } from '../../ui/confirm.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { LineDetails, Select, shortId, unitsIn } from '../../ui/index.ts';
import type { QuestionProps } from './questions.tsx';

/**
 * The key names the ticket as the cook saw it. So of all that is sent from one view of it, one removal is carried out:
 * after a lost answer, a reload, or the same press on another tablet.
 */
const keyOf = ({ orderId, removedLines }: Ticket): string => `remove/${orderId}/after-${unitsIn(removedLines)}`;

function Choice({ ticket, onChange, onClose }: QuestionProps): ReactNode {
  const { orderId, lines, removedLines } = ticket;
  const [units, setUnits] = useState<ReadonlyMap<string, number>>(new Map());
  const chosen = lines
    .map(({ lineId }) => ({ lineId, quantity: units.get(lineId) ?? 0 }))
    .filter(({ quantity }) => quantity > 0);
  const isAll = unitsIn(chosen) === unitsIn(lines);

  async function remove(): Promise<void> {
    if (chosen.length === 0) throw new Error('Choose what to remove.');
    const url = apiUrl('/api/tickets/{orderId}/remove-lines', { orderId });
    try {
      onChange(await api.postWithKey(url, { lines: chosen }, keyOf(ticket)));
    } catch (error) {
      if (!hasCode(error, 'idempotency_key_reused')) throw error;
      error.message = 'An earlier removal did go through, so this one was not carried out. Check the ticket.';
      throw error;
    }
  }

  return (
    <Answer
      steady
      submit={isAll ? 'Remove all and cancel' : 'Remove and refund'}
      kind="danger"
      action={remove}
      onClose={onClose}
    >
      {removedLines.length > 0 && (
        <p className="note" role="status">
          Already removed: {removedLines.map(({ quantity, name }) => `${quantity} × ${name}`).join(', ')}
        </p>
      )}
      {lines.map(({ lineId, name, quantity, options, note }) => (
        <Select
          key={lineId}
          label={
            <>
              {quantity} × {name}
              <LineDetails options={options} note={note} />
            </>
          }
          value={units.get(lineId) ?? 0}
          onChange={({ target }) => setUnits(new Map(units).set(lineId, Number(target.value)))}
        >
          {Array.from({ length: quantity + 1 }, (_, count) => (
            <option key={count} value={count}>
              {count === 0 ? 'Keep' : `Remove ${count}`}
            </option>
          ))}
        </Select>
      ))}
      {isAll ? (
        <p className="note warn">Nothing would be left, so this cancels the whole order.</p>
      ) : (
        <p>The customer is refunded at your cost. Removing the last item cancels the order.</p>
      )}
    </Answer>
  );
}

export function RemoveItems(props: QuestionProps): ReactNode {
  return (
    <Dialog title={`Remove items from order ${shortId(props.ticket.orderId)}?`} onClose={props.onClose}>
      {/* The choice starts afresh once a removal shows, so that it is not sent again under the next key. */}
      <Choice key={keyOf(props.ticket)} {...props} />
    </Dialog>
  );
}
