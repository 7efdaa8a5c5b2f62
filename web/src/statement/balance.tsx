import type { ReactNode } from 'react';
import type { RiderAccount } from '../api/index.ts';
import { money, NextStep } from '../ui/index.ts';
import type { Payee } from './payee.ts';

const NO_ACCOUNT = 'You have no payout account yet, so what you earn waits here.';

const HOLDS: Record<NonNullable<RiderAccount['holdReason']>, string> = {
  unknown_transfer: 'Payouts are paused while support checks a transfer that was made to your account.',
  reversed_transfer: 'Payouts are paused while support decides on a payout that was taken back.',
  no_terms: NO_ACCOUNT,
  no_account: NO_ACCOUNT,
};

const DEBT = {
  store: 'The refunds and other costs below came to more than your unpaid sales.',
  rider: 'The corrections below came to more than your unpaid earnings.',
};

const NEXT = {
  store: 'The nightly run, or one that an operator starts, pays what is not on hold.',
  rider: 'The nightly run pays you for the orders that have ended, unless support holds one or has to decide on it.',
};

interface BalanceProps extends Pick<RiderAccount, 'balance' | 'holdReason'> {
  kind: Payee['kind'];
  /** Shown beside the amount. */
  terms: ReactNode;
}

/** What a payee is owed, and why it waits, as they read it themselves. */
export function Balance({ kind, balance, holdReason, terms }: BalanceProps): ReactNode {
  return (
    <>
      <p>
        {balance < 0 ? 'You owe' : 'Owed to you'}: <strong>{money(Math.abs(balance))}</strong>{' '}
        {terms && <span className="muted words">· {terms}</span>}
      </p>
      {balance < 0 && (
        <p className="note">{DEBT[kind]} There is nothing to send: the amount comes off your next payouts.</p>
      )}
      {holdReason && <p className="note warn">{HOLDS[holdReason]}</p>}
      {balance > 0 && !holdReason && <NextStep by="operator">{NEXT[kind]}</NextStep>}
    </>
  );
}
