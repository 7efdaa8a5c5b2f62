import type { ReactNode } from 'react';
import { api, apiPath, usePaged } from '../../api.ts';
import { dateTime, money, Select, ShowMore } from '../../ui/index.ts';
import { Confirm } from '../confirm.tsx';
import { StoreLink } from '../links.tsx';
import { Section } from '../section.tsx';
import type { Payout } from './run.ts';

function Reversal({ payout: { id, storeId, createdAt, reversed, repaid, kept } }: { payout: Payout }): ReactNode {
  const amount = money(reversed - repaid - kept);
  return (
    <div className="row spread">
      <p>
        <strong>{amount}</strong> was taken back from the payout of {dateTime(createdAt)} to <StoreLink id={storeId} />.
      </p>
      <Confirm
        label="Decide"
        question={`What becomes of ${amount}?`}
        submit="Decide reversal"
        action={(field) =>
          api.post(apiPath`/api/settlement/payouts/${id}/reversal`, { resolution: field('resolution') })
        }
      >
        <p>What you keep first clears the store’s negative balance. Your decision is final.</p>
        <Select label="Decision" name="resolution" required defaultValue="">
          <option value="">Choose…</option>
          <option value="repay">Repay it in the next run</option>
          <option value="keep">Keep it</option>
        </Select>
      </Confirm>
    </div>
  );
}

/** Shows nothing while no reversal waits. */
export function Reversals(): ReactNode {
  const waiting = usePaged<Payout>('/api/settlement/reversals');
  if (!waiting.data?.length) return null;
  return (
    <Section title="Reversed transfers" className="card">
      <p className="note warn">These stores are not paid until you decide.</p>
      {waiting.data.map((payout) => (
        <Reversal key={payout.id} payout={payout} />
      ))}
      <ShowMore list={waiting} />
    </Section>
  );
}
