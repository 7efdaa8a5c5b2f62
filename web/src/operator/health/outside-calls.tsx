import type { ReactNode } from 'react';
import { api, apiUrl, type OutsideCall } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Badge, dateTime, Section, Table, words, type Column } from '../../ui/index.ts';
import { KeyLink } from '../links.tsx';
import { sagaWords } from '../saga-words.ts';
import type { Owned } from './every-service.tsx';

const SHOWN = 20;

function Release({ call: { service, id, round, reason } }: { call: Owned<OutsideCall> }): ReactNode {
  return (
    <Confirm
      label="Release"
      question="Send this call again?"
      submit="Release call"
      kind="danger"
      action={() => api.post(apiUrl('/api/outside-calls/{service}/{id}/release', { service, id }), { round })}
    >
      <p className="words">{reason}</p>
      <p>Release it only once you know that the request failed for good. Otherwise money may move twice.</p>
    </Confirm>
  );
}

function State({ call }: { call: Owned<OutsideCall> }): ReactNode {
  const { held, reason, error, attempts, round } = call;
  const state = held ? 'held' : error ? 'failing' : attempts > 0 ? 'no_answer' : 'waiting_its_turn';
  return (
    <>
      <Badge state={state} tone={held || error ? 'bad' : 'warn'} />
      <small className="line words">{reason ?? error}</small>
      {/* A question that was opened for one hold must not release the next. */}
      {held && <Release key={round} call={call} />}
    </>
  );
}

const COLUMNS: Column<Owned<OutsideCall>>[] = [
  { title: 'Since', cell: ({ requestedAt }) => dateTime(requestedAt) },
  { title: 'Call', cell: ({ name, service }) => `${words(service)}: ${sagaWords(name).toLowerCase()}` },
  { title: 'For', cell: ({ key }) => <KeyLink value={key} /> },
  { title: 'State', cell: (call) => <State call={call} /> },
  { title: 'Attempts', numeric: true, cell: ({ attempts }) => attempts },
];

export function OutsideCalls({ calls }: { calls: Owned<OutsideCall>[] }): ReactNode {
  if (calls.length === 0) return null;
  const rows = calls.toSorted((a, b) => Number(b.held) - Number(a.held) || a.requestedAt.localeCompare(b.requestedAt));
  return (
    <Section title="Outside calls">
      <p className="muted">
        Requests to the card processor and other systems. Each ends by itself once its outcome is known.
      </p>
      <Table label="Outside calls" columns={COLUMNS} rows={rows.slice(0, SHOWN)} keyOf={({ id }) => id} />
      {rows.length > SHOWN && <small>These are the first {SHOWN}: the held ones, and then the oldest.</small>}
    </Section>
  );
}
