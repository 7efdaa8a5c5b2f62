import type { ReactNode } from 'react';
import { apiUrl, download, useApi, type Payout, type Run, type SkippedPayee } from '../../api/index.ts';
import { payeeOf, type PayeeIds } from '../../statement/payee.ts';
import { payoutColumns } from '../../statement/payout-columns.tsx';
import { ActionButton, dateTime, Empty, Loaded, money, Section, Table, words, type Column } from '../../ui/index.ts';
import { duration } from '../duration.ts';
import { Facts } from '../facts.tsx';
import { PayeeLink } from '../links.tsx';
import { awaitsBank, ConfirmPayout } from './confirm-payout.tsx';
import { RunBadge, Unpaid, unpaidOf } from './run-outcome.tsx';

const PAYEE: Column<PayeeIds> = { title: 'To', cell: (row) => <PayeeLink {...payeeOf(row)} /> };
const PAYOUTS: Column<Payout>[] = [PAYEE, ...payoutColumns('operator')];
const BANK: Column<Payout> = {
  title: 'Bank',
  cell: (payout) => (awaitsBank(payout) ? <ConfirmPayout payout={payout} /> : '–'),
};

const REASONS: Record<SkippedPayee['reason'], string> = {
  no_terms: 'No operator had set its terms.',
  no_account: 'Its account at Stripe was not set up yet.',
  unknown_transfer: 'Stripe had a transfer to it that the ledger lacked.',
  reversed_transfer: 'A reversed transfer waited for a decision.',
  pending_credit: 'A credit to a customer was under way.',
};

const SKIPPED: Column<SkippedPayee>[] = [
  PAYEE,
  { title: 'Why', cell: ({ reason }) => REASONS[reason] },
  { title: 'Amount', numeric: true, cell: ({ amount }) => money(amount) },
];

/** The file is refused until the run has made all its payouts. */
function BankFile({ run: { id, stage, unconfirmedAmount } }: { run: Run }): ReactNode {
  if (unconfirmedAmount === 0 || stage === 'reconciling' || stage === 'claiming') return null;
  const url = apiUrl('/api/settlement/runs/{id}/bank-file.csv', { id });
  return (
    <Section title="Payouts by bank" className="card">
      <p>
        The file has the <strong>{money(unconfirmedAmount)}</strong> that is neither confirmed nor failed. Give it to
        your bank only once, and then say below what became of each payout.
      </p>
      <div className="row">
        <ActionButton action={() => download(url, `bank-file-${id}.csv`)}>Download bank file</ActionButton>
      </div>
    </Section>
  );
}

export function RunPage({ id }: { id: string }): ReactNode {
  const query = useApi(apiUrl('/api/settlement/runs/{id}', { id }), { everyMs: 1000 });
  return (
    <>
      <div className="row">
        <h1>Payout run</h1>
        <span role="status">{query.data && <RunBadge run={query.data} />}</span>
      </div>
      <Loaded query={query}>
        {(run) => (
          <>
            <div className="card">
              <Facts
                of={{
                  Started: dateTime(run.startedAt),
                  'Cut-off': dateTime(run.cutoff),
                  Stage: !run.endedAt && words(run.stage),
                  Took: run.endedAt && duration(Date.parse(run.endedAt) - Date.parse(run.startedAt)),
                  Paid: money(run.paid),
                  'Not paid': unpaidOf(run).length > 0 && <Unpaid run={run} />,
                }}
              />
            </div>
            <BankFile run={run} />
            {run.skippedPayees.length > 0 && (
              <Section title="Passed over">
                <Table label="Passed over" columns={SKIPPED} rows={run.skippedPayees} keyOf={(_, index) => index} />
              </Section>
            )}
            <Section title="Payouts">
              {run.payouts.length > 0 ? (
                <Table
                  label="Payouts"
                  columns={run.unconfirmedAmount > 0 ? [...PAYOUTS, BANK] : PAYOUTS}
                  rows={run.payouts}
                  keyOf={(it) => it.id}
                />
              ) : (
                <Empty>{run.endedAt ? 'This run paid nobody.' : 'Its payouts are on their way.'}</Empty>
              )}
            </Section>
          </>
        )}
      </Loaded>
    </>
  );
}
