// What needs an operator. A payout that waits for its confirmation by bank does not.
import type { ProblemCheck } from '@tiffin/kit';
import type { AccountProblem } from './account/account-problem.ts';
import { lastProblem } from './account/check-account.ts';

const ACCOUNT_PROBLEMS: Record<AccountProblem['reason'], string> = {
  key: 'Stripe does not accept TIFFIN_STRIPE_KEY',
  country: "Stripe offers no separate charges and transfers in the account's country",
  capability: "the account's transfers are not active",
  currency: 'the account settles in another currency',
};

const counted = ({ count }: { count: number }, one: string, many: string, rest: string): string | undefined =>
  count > 0 ? `${count} ${count === 1 ? one : many} ${rest}` : undefined;

export const problems: ProblemCheck[] = [
  async ({ db }) => {
    const problem = await lastProblem(db);
    return problem && `cannot transfer in TIFFIN_CURRENCY: ${ACCOUNT_PROBLEMS[problem.reason]}`;
  },
  async ({ db }) =>
    counted(
      await db.one`select count(*) from exceptions`,
      'exception',
      'exceptions',
      'from reconciliation (see GET /api/settlement/exceptions)',
    ),
  async ({ db }) =>
    counted(
      await db.one`select count(*) from payouts where funds = 'lacking'`,
      'payout waits',
      'payouts wait',
      'for funds at Stripe',
    ),
];
