import { useState, type ReactNode } from 'react';
import { apiUrl, type OperatorAction } from '../../api/index.ts';
import { Button, dateTime, Table, words, type Column } from '../../ui/index.ts';
import { ActionText } from './action-text.tsx';
import { LoadedFromAll, useEveryService, type Owned } from './every-service.tsx';

const [PAGE, LONGEST] = [50, 500];

const COLUMNS: Column<Owned<OperatorAction>>[] = [
  { title: 'When', cell: ({ at }) => <span className="numeric">{dateTime(at)}</span> },
  { title: 'Who', cell: ({ operator }) => operator },
  {
    title: 'What',
    cell: (action) => (
      <>
        <ActionText action={action} />
        <small className="line words">Correlation ID {action.correlationId}</small>
      </>
    ),
  },
  { title: 'Service', cell: ({ service }) => words(service) },
];

export function ActivityPage(): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  const list = useEveryService((service) => apiUrl('/api/operator-actions/{service}', { service, limit }));
  // Beyond the limit, one service's older actions would show with another's missing between them.
  const rows = list.items.toSorted((a, b) => b.at.localeCompare(a.at)).slice(0, limit);
  const hasMore = list.longer.length > 0 || list.items.length > limit;
  return (
    <>
      <h1>Who did what</h1>
      <LoadedFromAll list={list} empty="No operator has changed anything.">
        <Table label="Operators’ changes" columns={COLUMNS} rows={rows} keyOf={(_, index) => index} />
      </LoadedFromAll>
      {hasMore && limit < LONGEST && (
        <div className="row">
          <Button onClick={() => setLimit(LONGEST)}>Show the last {LONGEST}</Button>
        </div>
      )}
    </>
  );
}
