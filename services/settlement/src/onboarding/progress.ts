import type { Stripe } from '@tiffin/stripe';
import { z } from 'zod';

export const onboardingState = z
  .enum(['not_started', 'incomplete', 'in_review', 'ready', 'rejected', 'unknown_account', 'by_bank'])
  .describe('`ready`: Stripe says that the account can receive transfers');
type OnboardingState = z.infer<typeof onboardingState>;

export type AccountState = Exclude<OnboardingState, 'not_started' | 'by_bank'>;

type Reported = Pick<Stripe.Account, 'capabilities' | 'details_submitted' | 'requirements'>;

export function stateOf({ capabilities, details_submitted: submitted, requirements }: Reported): AccountState {
  if (requirements?.disabled_reason?.startsWith('rejected.')) return 'rejected';
  if (capabilities?.transfers === 'active') return 'ready';
  return submitted && !requirements?.currently_due?.length ? 'in_review' : 'incomplete';
}
