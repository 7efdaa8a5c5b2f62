import { useState, type ReactNode } from 'react';
import { api, apiPath, useApi } from '../../api.ts';
import { ActionButton, Badge, dateTime, Loaded, words } from '../../ui/index.ts';
import { Confirm } from '../confirm.tsx';
import { Facts } from '../facts.tsx';
import { KeyLink } from '../links.tsx';
import { Section } from '../section.tsx';
import type { Owned } from './every-service.tsx';

export interface DeadLetter {
  id: string;
  topic: string;
  key: string;
  type: string | null;
  error: string | null;
  attempts: number;
  waitingBehind: number;
  parkedAt: string;
}

/** What the operator did, and the letter as it was then. */
export interface Handling {
  verb: 'replay' | 'discard';
  letter: Owned<DeadLetter>;
}

function indented(body: string): string {
  try {
    return JSON.stringify(JSON.parse(body), null, 2);
  } catch {
    return body;
  }
}

function Body({ path }: { path: string }): ReactNode {
  const query = useApi<{ body: string }>(path, { everyMs: false });
  return <Loaded query={query}>{({ body }) => <pre>{indented(body)}</pre>}</Loaded>;
}

function Progress({ handling, attempts }: { handling: Handling; attempts: number }): ReactNode {
  if (handling.verb === 'discard') return <Badge state="discarded" />;
  const failed = attempts > handling.letter.attempts;
  return <Badge state={failed ? 'failed_again' : 'replay_on_its_way'} tone={failed ? 'bad' : 'busy'} />;
}

interface CardProps {
  letter: Owned<DeadLetter>;
  handling: Handling | undefined;
  onHandled: (handling: Handling) => void;
}

export function DeadLetterCard({ letter, handling, onHandled }: CardProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const path = apiPath`/api/dead-letters/${letter.service}/${letter.id}`;
  async function handle(verb: Handling['verb']): Promise<void> {
    await api.post(`${path}/${verb}`);
    onHandled({ verb, letter });
  }
  return (
    <Section
      title={letter.type ?? 'Unreadable message'}
      className="card"
      aside={<span role="status">{handling && <Progress handling={handling} attempts={letter.attempts} />}</span>}
    >
      <Facts
        of={{
          Service: words(letter.service),
          Topic: <code>{letter.topic}</code>,
          Key: <KeyLink value={letter.key} />,
          Parked: dateTime(letter.parkedAt),
          Attempts: letter.attempts,
          'Behind it': letter.waitingBehind > 0 && `${letter.waitingBehind} waiting`,
        }}
      />
      {letter.error && (
        <p className="note bad">
          <code className="words">{letter.error}</code>
        </p>
      )}
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>Body</summary>
        {isOpen && <Body path={path} />}
      </details>
      <div className="row">
        <ActionButton kind="primary" action={() => handle('replay')}>
          Replay
        </ActionButton>
        <Confirm
          label="Discard"
          question="Discard this message?"
          submit="Discard for good"
          kind="danger"
          action={() => handle('discard')}
        >
          <p>It cannot be brought back. Discard only garbage: a saga that needs this message may wait for ever.</p>
        </Confirm>
      </div>
    </Section>
  );
}
