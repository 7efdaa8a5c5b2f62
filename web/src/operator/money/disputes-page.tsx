import { useState, type ReactNode } from 'react';
import { apiUrl, usePaged, type Dispute } from '../../api/index.ts';
import { Button, PagedTable, type Column } from '../../ui/index.ts';
import { DISPUTE_COLUMNS } from '../dispute-columns.tsx';
import { OrderLink } from '../links.tsx';

const COLUMNS: Column<Dispute>[] = [
  { title: 'Order', cell: ({ orderId }) => <OrderLink id={orderId} /> },
  ...DISPUTE_COLUMNS,
];

export function DisputesPage(): ReactNode {
  const [view, setView] = useState('Open');
  const disputes = usePaged(apiUrl('/api/disputes', { closed: view === 'Open' ? 'false' : 'true' }));
  return (
    <>
      <h1>Disputes</h1>
      <p className="muted">The soonest due is first. You send evidence, or accept a dispute, in Stripe’s dashboard.</p>
      <div className="row views" role="group" aria-label="Disputes to show">
        {['Open', 'Closed'].map((name) => (
          <Button key={name} aria-pressed={name === view} onClick={() => setView(name)}>
            {name}
          </Button>
        ))}
      </div>
      <PagedTable
        label="Disputes"
        list={disputes}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        empty={`No dispute is ${view.toLowerCase()}.`}
      />
    </>
  );
}
