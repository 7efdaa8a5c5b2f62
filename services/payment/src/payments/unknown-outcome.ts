import type { CallAttempt } from '@tiffin/kit';
import { LookUpRefused, isRefusal, withoutSecrets } from '@tiffin/stripe';

/**
 * For a `catch` around a call to the processor. A refusal that gets this far, such as a 403 for a look-up, says nothing
 * about the money and will not pass by itself, so the call is held for an operator.
 */
export const asUnknownOutcome =
  (attempt: CallAttempt) =>
  async (error: unknown): Promise<never> => {
    const safe = withoutSecrets(error);
    if ((isRefusal(error) || error instanceof LookUpRefused) && !attempt.held) await attempt.hold(String(safe));
    throw safe;
  };
