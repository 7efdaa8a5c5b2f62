import { useState, type ReactNode } from 'react';
import { apiUrl, type DeadLetter } from '../../api/index.ts';
import { DeadLetterCard, type Handling } from './dead-letter-card.tsx';
import { OutcomeNote } from './dead-letter-outcome.tsx';
import { LoadedFromAll, useEveryService, type Owned } from './every-service.tsx';

/** One message can be a dead letter in several services. */
const keyOf = ({ service, id }: Owned<DeadLetter>): string => `${service}/${id}`;

export function DeadLettersPage(): ReactNode {
  const list = useEveryService((service) => apiUrl('/api/dead-letters/{service}', { service }));
  const [handled, setHandled] = useState<Record<string, Handling>>({});
  const letters = list.items.toSorted((a, b) => a.parkedAt.localeCompare(b.parkedAt));
  const gone = Object.entries(handled).filter(([key]) => !letters.some((letter) => keyOf(letter) === key));
  return (
    <>
      <h1>Dead letters</h1>
      <p className="muted">Messages that a service could not apply. Fix the cause, then replay.</p>
      <div role="status" className="stack notes">
        {gone.map(([key, { letter }]) => (
          <OutcomeNote key={key} letter={letter} />
        ))}
      </div>
      <LoadedFromAll list={list} empty="There are no dead letters.">
        {letters.map((letter) => (
          <DeadLetterCard
            key={keyOf(letter)}
            letter={letter}
            handling={handled[keyOf(letter)]}
            onHandled={(handling) => setHandled((before) => ({ ...before, [keyOf(letter)]: handling }))}
          />
        ))}
      </LoadedFromAll>
    </>
  );
}
