import { useState, type ReactNode } from 'react';
import { api, apiUrl, isNotFound, useApi, type DeadLetter } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { ActionButton, Badge, dateTime, Loaded, Section, words } from '../../ui/index.ts';
import { Facts } from '../facts.tsx';
import { KeyLink } from '../links.tsx';
import type { Owned } from './every-service.tsx';

/** What the operator did, and the letter as it was then. */
export interface Handling {
  verb: keyof typeof PATHS;
  letter: Owned<DeadLetter>;
}

const PATHS = {
  replay: '/api/dead-letters/{service}/{id}/replay',
  discard: '/api/dead-letters/{service}/{id}/discard',
} as const;

function indented(body: string): string {
  try {
    return JSON.stringify(JSON.parse(body), null, 2);
  } catch {
    return body;
  }
}

function MessageBody({ letter: { service, id } }: { letter: Owned<DeadLetter> }): ReactNode {
  const query = useApi(apiUrl('/api/dead-letters/{service}/{id}', { service, id }), { everyMs: false });
  return <Loaded query={query}>{({ body }) => <pre>{indented(body)}</pre>}</Loaded>;
}

function Progress({ handling, attempts }: { handling: Handling; attempts: number }): ReactNode {
  if (handling.verb === 'discard') return <Badge state="discard_on_its_way" tone="busy" />;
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
  async function handle(verb: Handling['verb']): Promise<void> {
    await api.post(apiUrl(PATHS[verb], { service: letter.service, id: letter.id })).catch((error: unknown) => {
      // It has just stopped being a dead letter, and the page says how.
      if (!isNotFound(error)) throw error;
    });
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
        {isOpen && <MessageBody letter={letter} />}
      </details>
      <div className="row">
        {letter.fault === 'too_old' ? (
          <Confirm label="Replay" question="Apply this message?" submit="Apply it" action={() => handle('replay')}>
            <p>It is older than the service remembers. If it was applied before, its effect happens twice.</p>
          </Confirm>
        ) : (
          <ActionButton kind="primary" action={() => handle('replay')}>
            Replay
          </ActionButton>
        )}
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
