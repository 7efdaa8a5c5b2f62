import type { ReactNode } from 'react';
import type { Answer } from '../../api/index.ts';
import { Badge, dateTime, exactTime, listOf } from '../../ui/index.ts';
import { OrderLink } from '../links.tsx';
import type { Change } from './changes.ts';

type Freshness = Pick<Answer<'/api/backoffice/orders'>, 'asOf' | 'behind' | 'rebuilding'>;

export const OnItsWay = (): ReactNode => <Badge state="change_on_its_way" tone="busy" />;

/** Until every service has answered once, `asOf` is in 1970. */
const isKnown = (asOf: string): boolean => Date.parse(asOf) > 0;

export function AsOf({ answer }: { answer: Freshness | undefined }): ReactNode {
  if (!answer) return null;
  return <small>{isKnown(answer.asOf) ? `As of ${exactTime(answer.asOf)}` : 'Age unknown'}</small>;
}

/** What an answer of the read model may lack. It names changed orders, since a filter may hide their rows. */
export function Staleness({ answer, changes }: { answer: Freshness | undefined; changes: Change[] }): ReactNode {
  if (!answer) return null;
  const orders = new Set(changes.filter(({ kind }) => kind === 'order').map(({ id }) => id));
  return (
    <div role="status" className="stack notes">
      {answer.behind.length > 0 && (
        <p className="note warn">
          This list is waiting for {listOf(answer.behind)}. Changes
          {isKnown(answer.asOf) && ` since ${dateTime(answer.asOf)}`} may be missing. An order’s own page does not wait.
        </p>
      )}
      {answer.rebuilding && <p className="note warn">This list is being rebuilt, and may lack some orders.</p>}
      {orders.size > 0 && (
        <p className="note busy row">
          Your changes are on their way to this list:
          {[...orders].map((id) => (
            <OrderLink key={id} id={id} />
          ))}
        </p>
      )}
      {changes.some(({ kind }) => kind === 'run') && (
        <p className="note busy">Your payout run is on its way to this list.</p>
      )}
    </div>
  );
}
