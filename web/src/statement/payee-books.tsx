import { useState, type ReactNode } from 'react';
import { apiUrl, usePaged, type Payout } from '../api/index.ts';
import { Button, PagedTable, Section, shortId, type Column } from '../ui/index.ts';
import { HeldOrders } from './held-orders.tsx';
import { Invoices } from './invoices.tsx';
import { StatementLines, type LinesProps } from './lines.tsx';
import { PAYEE_PATHS, type Payee } from './payee.ts';
import { payoutColumns, type Reader } from './payout-columns.tsx';
import { PayoutSetup } from './payout-setup.tsx';

interface BooksProps {
  reader: Reader;
  payee: Payee;
  order?: LinesProps['order'];
}

const orderNumber = (id: string): ReactNode => <code>{shortId(id)}</code>;

/** A payee's payouts and statement, and a store's held orders and invoices, as they and an operator both see them. */
export function PayeeBooks({ reader, payee, order = orderNumber }: BooksProps): ReactNode {
  const { kind, id } = payee;
  const payouts = usePaged(apiUrl(PAYEE_PATHS[kind].payouts, { id, limit: 5 }), { everyMs: 5000 });
  const [chosen, choose] = useState<Payout>();
  const lines: Column<Payout> = {
    title: 'Lines',
    // A failed payout has given its lines back, and one that an operator booked never had any.
    cell: (payout) =>
      payout.state === 'FAILED' || !payout.runId ? '–' : <Button onClick={() => choose(payout)}>Show lines</Button>,
  };
  return (
    <>
      {reader === 'payee' && <PayoutSetup payee={payee} />}
      {kind === 'store' && <HeldOrders storeId={id} order={order} />}
      <Section title="Payouts">
        <PagedTable
          label="Payouts"
          list={payouts}
          columns={[...payoutColumns(reader), lines]}
          keyOf={(it) => it.id}
          empty="There has been no payout yet."
        />
      </Section>
      {kind === 'store' && <Invoices storeId={id} />}
      <StatementLines payee={payee} order={order} payout={chosen} onShowAll={() => choose(undefined)} />
    </>
  );
}
