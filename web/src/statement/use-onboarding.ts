import type { UseQueryResult } from '@tanstack/react-query';
import { apiUrl, useOptional, type Onboarding } from '../api/index.ts';
import { PAYEE_PATHS, type Payee } from './payee.ts';

/** Each reading is a call to Stripe, so only an account that is about to change is read often. */
export const useOnboarding = ({ kind, id }: Payee): UseQueryResult<Onboarding | null> =>
  useOptional(apiUrl(PAYEE_PATHS[kind].onboarding, { id }), {
    everyMs: (read) => (read?.account && read.state !== 'in_review' ? 60_000 : 5000),
  });
