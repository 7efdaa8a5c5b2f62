import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { api, apiUrl, usePaged, type RunSummary } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { dateTime, money, PagedTable, type Column } from '../../ui/index.ts';
import { noteChange } from '../changes/changes.ts';
import { Reversals } from './reversals.tsx';
import { RunBadge, Unpaid, unpaidOf } from './run-outcome.tsx';
import { UnknownTransfers } from './unknown-transfers.tsx';
import { WaitingPayouts } from './waiting-payouts.tsx';

const COLUMNS: Column<RunSummary>[] = [
  { title: 'Started', cell: ({ id, startedAt }) => <Link href={`/runs/${id}`}>{dateTime(startedAt)}</Link> },
  { title: 'Kind', cell: ({ night }) => (night ? 'Nightly' : 'Manual') },
  { title: 'Cut-off', cell: ({ cutoff }) => dateTime(cutoff) },
  { title: 'State', cell: (run) => <RunBadge run={run} /> },
  { title: 'Paid', numeric: true, cell: ({ paid }) => money(paid) },
  { title: 'Not paid', cell: (run) => (unpaidOf(run).length > 0 ? <Unpaid run={run} /> : '–') },
];

export function RunsPage(): ReactNode {
  const runs = usePaged(apiUrl('/api/settlement/runs', { limit: 10 }));
  const [, navigate] = useLocation();
  async function start(): Promise<void> {
    const { id } = await api.post(apiUrl('/api/settlement/runs'), {});
    noteChange('run', id);
    navigate(`/runs/${id}`);
  }
  return (
    <>
      <div className="row spread">
        <h1>Payout runs</h1>
        <Confirm
          label="Start a run"
          question="Pay the stores and riders now?"
          submit="Pay now"
          kind="primary"
          action={start}
        >
          <p>Each is paid for the orders that are delivered and not held.</p>
        </Confirm>
      </div>
      <UnknownTransfers />
      <Reversals />
      <WaitingPayouts />
      <PagedTable
        label="Runs"
        list={runs}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        empty="There has been no run yet. One starts every night at 03:00."
      />
    </>
  );
}
