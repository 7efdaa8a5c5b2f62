import type { ReactNode } from 'react';
import { apiUrl, useOptional, type DeadLetter, type DeadLetterOutcome } from '../../api/index.ts';
import { KeyLink } from '../links.tsx';
import type { Owned } from './every-service.tsx';

const hasEnded = (read: DeadLetterOutcome | null | undefined): boolean => Boolean(read && read.outcome !== 'dead');

function wordsFor(read: DeadLetterOutcome | null | undefined): { tone: string; before: string; after: string } {
  if (read === null) return { tone: 'warn', before: 'There is no record of what became of', after: '' };
  switch (read?.outcome) {
    case 'applied':
      return { tone: 'good', before: 'Replayed', after: 'It has been applied.' };
    case 'discarded':
      return { tone: 'warn', before: `${read.operator} discarded`, after: 'It was not applied.' };
    case 'ignored':
      return { tone: 'warn', before: 'Dropped', after: 'The service no longer handles that type.' };
    default:
      return { tone: 'busy', before: 'Asking what became of', after: '' };
  }
}

/** A letter can leave the list by anyone's hand, so its service is asked why. */
export function OutcomeNote({ letter: { service, id, type, key } }: { letter: Owned<DeadLetter> }): ReactNode {
  const { data } = useOptional(apiUrl('/api/dead-letters/{service}/{id}/outcome', { service, id }), {
    everyMs: (read) => !hasEnded(read) && 2000,
  });
  const { tone, before, after } = wordsFor(data);
  return (
    <p className={`note words ${tone}`}>
      {before} {type ?? 'a message'} for <KeyLink value={key} /> in {service}. {after}
    </p>
  );
}
