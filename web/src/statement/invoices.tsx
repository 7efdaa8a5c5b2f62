import { useState, type ReactNode } from 'react';
import { apiUrl, usePaged, type Invoice } from '../api/index.ts';
import { Button, money, PagedTable, Section, type Column } from '../ui/index.ts';
import { InvoiceDialog, titleOf } from './invoice-dialog.tsx';

const monthName = (month: string): string =>
  new Date(`${month}-01`).toLocaleDateString(undefined, { month: 'long', year: 'numeric', timeZone: 'UTC' });

export function Invoices({ storeId }: { storeId: string }): ReactNode {
  const url = apiUrl('/api/settlement/stores/{id}/invoices', { id: storeId, limit: 3 });
  const invoices = usePaged(url, { everyMs: 30_000 });
  const [chosen, choose] = useState<Invoice>();
  const columns: Column<Invoice>[] = [
    { title: 'Month', cell: ({ month }) => monthName(month) },
    { title: 'Commission and VAT', numeric: true, cell: ({ total }) => money(total) },
    {
      title: 'Document',
      cell: (invoice) => (
        <Button aria-haspopup="dialog" onClick={() => choose(invoice)}>
          {titleOf(invoice)}
        </Button>
      ),
    },
  ];
  return (
    <Section title="Invoices">
      <PagedTable
        label="Invoices"
        list={invoices}
        columns={columns}
        keyOf={({ number }) => number}
        empty="A month's commission is invoiced once the month has ended."
      />
      {chosen && <InvoiceDialog invoice={chosen} onClose={() => choose(undefined)} />}
    </Section>
  );
}
