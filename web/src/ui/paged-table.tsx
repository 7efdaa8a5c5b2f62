import type { ReactNode } from 'react';
import type { PagedList } from '../api/index.ts';
import { ShowMore } from './button.tsx';
import { Loaded } from './states.tsx';
import { Table, type Column } from './table.tsx';

interface PagedTableProps<Row> {
  label: string;
  list: PagedList<Row>;
  columns: Column<Row>[];
  keyOf: (row: Row) => string | number;
  empty: string;
}

export function PagedTable<Row>({ list, empty, ...table }: PagedTableProps<Row>): ReactNode {
  return (
    <>
      <Loaded query={list} empty={empty}>
        {(rows) => <Table {...table} rows={rows} />}
      </Loaded>
      <ShowMore list={list} />
    </>
  );
}
