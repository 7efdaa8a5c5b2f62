import type { ReactNode } from 'react';
import { apiUrl, usePaged, type ItemOf } from '../../api/index.ts';
import { money, PagedTable, type Column } from '../../ui/index.ts';
import { RiderLink } from '../links.tsx';

const COLUMNS: Column<ItemOf<'/api/settlement/riders'>>[] = [
  { title: 'Rider', cell: ({ riderId }) => <RiderLink id={riderId} /> },
  { title: 'Balance', numeric: true, cell: ({ owed }) => money(owed) },
];

export function Balances(): ReactNode {
  const list = usePaged(apiUrl('/api/settlement/riders'), { everyMs: 5000 });
  return (
    <PagedTable
      label="Riders’ balances"
      list={list}
      columns={COLUMNS}
      keyOf={({ riderId }) => riderId}
      empty="No rider has earned anything yet."
    />
  );
}
