import type { Payout } from '../api/index.ts';
import { Badge, dateTime, money, words, type Column } from '../ui/index.ts';

export type Reader = 'payee' | 'operator';

const CAUSES = new Map([
  ['account_closed', 'Account closed'],
  ['insufficient_capabilities_for_transfer', 'The account at Stripe is not fully set up'],
  ['account_changed', 'The payout account was changed before it went out'],
  ['payee_held', 'Payouts were paused before it went out'],
  ['order_held', 'One of its orders was put on hold before it went out'],
  ['new_debt', 'A later deduction has to come off it'],
  ['bank_failed', 'The bank did not make the transfer'],
]);

/** A payee would take a code about the platform's account, such as `balance_insufficient`, to be about their own. */
const causeOf = (failure: string, reader: Reader): string =>
  CAUSES.get(failure) ?? (reader === 'operator' ? words(failure) : 'The transfer could not be made');

const WAITS: Record<NonNullable<Payout['waitingReason']>, Record<Reader, string>> = {
  insufficient_funds: {
    payee: 'It waits for the platform’s funds, and then goes out by itself.',
    operator: 'Your available balance at Stripe is too low. It goes out by itself once the funds are there.',
  },
  bank_confirmation: {
    payee: 'It goes by bank transfer, which support has yet to confirm.',
    operator: 'It is in its run’s bank file, and waits for your confirmation.',
  },
};

export const whyItWaits = ({ waitingReason }: Pick<Payout, 'waitingReason'>, reader: Reader): string | null =>
  waitingReason && WAITS[waitingReason][reader];

export const payoutColumns = (reader: Reader): Column<Payout>[] => [
  { title: 'Made', cell: ({ createdAt }) => dateTime(createdAt) },
  {
    title: 'Account',
    cell: ({ destination, transferId }) => (
      <>
        <code className="words">{destination}</code>
        {transferId && <small className="line-detail words">{transferId}</small>}
      </>
    ),
  },
  {
    title: 'State',
    cell: ({ state, waitingReason, failure, failureMessage, failureRequestId, reversed, repaid, kept }) => (
      <>
        <Badge state={state} /> {waitingReason && <small>{whyItWaits({ waitingReason }, reader)}</small>}
        {failure && <small>{causeOf(failure, reader)}. Its amount went back to the balance.</small>}
        {reversed > 0 && (
          <small>
            {money(reversed)} taken back{repaid > 0 && `, ${money(repaid)} given back`}
            {kept > 0 && `, ${money(kept)} kept`}
          </small>
        )}
        {failureMessage && (
          <p className="words muted">
            {failureMessage} {failureRequestId && <code>{failureRequestId}</code>}
          </p>
        )}
      </>
    ),
  },
  { title: 'Amount', numeric: true, cell: ({ amount }) => money(amount) },
];
