import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, apiUrl, type Onboarding, type RiderAccount, type StoreAccount } from '../../api/index.ts';
import { PAYEE_PATHS, type Payee } from '../../statement/payee.ts';
import { useOnboarding } from '../../statement/use-onboarding.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Field, money } from '../../ui/index.ts';
import { Facts } from '../facts.tsx';
import { METHODS } from './terms-forms.tsx';

function WriteOff({ payee: { kind, id }, debt }: { payee: Payee; debt: number }): ReactNode {
  return (
    <Confirm
      label="Write off"
      question={`Write off the ${money(debt)} that the ${kind} ${id} owes?`}
      submit="Write off debt"
      kind="danger"
      action={(field) => api.post(apiUrl(PAYEE_PATHS[kind].writeOff, { id }), { reason: field('reason') })}
    >
      <p>The balance becomes 0, and the platform bears the loss as a bad debt.</p>
      <Field label="Reason" name="reason" hint={`The ${kind} reads it. Keep names out.`} required maxLength={500} />
    </Confirm>
  );
}

const HOLDS = { unknown_transfer: 'a transfer that the ledger lacks', reversed_transfer: 'a reversed transfer' };

const NO_TERMS = {
  store: 'This store has no commission rate, so it is not paid.',
  rider: 'This rider has no payout account, so they are not paid.',
};

const AT_STRIPE: Record<Onboarding['state'], string | null> = {
  not_started: 'Set-up not started',
  incomplete: 'Waits for their details',
  in_review: 'In review',
  ready: 'Can receive transfers',
  rejected: 'Closed or rejected',
  unknown_account: 'Account not known',
  by_bank: null,
};

interface AccountProps {
  payee: Payee;
  account: StoreAccount | RiderAccount | null;
  /** The terms that only this kind of payee has. */
  facts?: Record<string, ReactNode>;
  /** The button that edits the terms. */
  children: ReactNode;
}

export function PayeeAccount({ payee, account, facts, children }: AccountProps): ReactNode {
  const hold = account ? account.holdReason : 'no_terms';
  const { data: onboarding, error } = useOnboarding(payee);
  return (
    <div className="card stack">
      <Facts
        of={{
          Balance: account && <strong>{money(account.balance)}</strong>,
          ...facts,
          'Paid by': account?.payoutMethod && METHODS[account.payoutMethod],
          Account: account?.payoutAccount && <code className="words">{account.payoutAccount}</code>,
          'At Stripe': error ? 'Could not be read' : onboarding && AT_STRIPE[onboarding.state],
        }}
      />
      {hold === 'no_account' && (
        <p className="note warn">Runs pass this {payee.kind} over until its account at Stripe is set up.</p>
      )}
      {hold === 'no_terms' && <p className="note warn">{NO_TERMS[payee.kind]}</p>}
      {hold && hold !== 'no_terms' && hold !== 'no_account' && (
        <p className="note warn">
          Runs pass this {payee.kind} over: {HOLDS[hold]} <Link href="/runs">waits for your decision</Link>.
        </p>
      )}
      <div className="row">
        {children}
        {account && account.balance < 0 && <WriteOff payee={payee} debt={-account.balance} />}
      </div>
    </div>
  );
}
