import { useState, type ReactNode } from 'react';
import { apiUrl, type RunningSaga } from '../../api/index.ts';
import { dateTime, Section, Select, Table, words, type Column } from '../../ui/index.ts';
import { KeyLink } from '../links.tsx';
import { sagaWords } from '../saga-words.ts';
import { StateBadge } from '../state-badge.tsx';
import { LoadedFromAll, useEveryService, type Owned } from './every-service.tsx';

const AGES = { 0: 'Any time', 30: 'Over 30 seconds', 300: 'Over 5 minutes', 3600: 'Over an hour' };

const COLUMNS: Column<Owned<RunningSaga>>[] = [
  { title: 'Started', cell: ({ startedAt }) => dateTime(startedAt) },
  { title: 'Saga', cell: ({ name }) => sagaWords(name) },
  { title: 'For', cell: ({ key }) => <KeyLink value={key} /> },
  { title: 'Phase', cell: ({ phase }) => <StateBadge state={phase} /> },
  { title: 'At step', cell: ({ step }) => sagaWords(step) },
  { title: 'Service', cell: ({ service }) => words(service) },
];

export function StuckSagas(): ReactNode {
  const [age, setAge] = useState('30');
  const list = useEveryService((service) => apiUrl('/api/sagas/{service}', { service, olderThanSeconds: Number(age) }));
  const rows = list.items.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt));
  return (
    <Section title="Stuck sagas">
      <div className="row">
        <Select label="Running for" value={age} onChange={({ target }) => setAge(target.value)}>
          {Object.entries(AGES).map(([seconds, text]) => (
            <option key={seconds} value={seconds}>
              {text}
            </option>
          ))}
        </Select>
      </div>
      <LoadedFromAll
        list={list}
        empty={age === '0' ? 'No saga is running.' : 'No saga has been running for that long.'}
      >
        <Table label="Stuck sagas" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />
      </LoadedFromAll>
    </Section>
  );
}
