import { useEffect, useState, type ReactNode } from 'react';
import { api, apiUrl, type Onboarding } from '../api/index.ts';
import { ActionButton, Loaded, Section } from '../ui/index.ts';
import { PAYEE_PATHS, type Payee } from './payee.ts';
import { useOnboarding } from './use-onboarding.ts';

const STATES: Record<Onboarding['state'], { text: string; button?: string }> = {
  not_started: {
    text: 'Payouts go through Stripe, which needs to know who you are and your bank account.',
    button: 'Set up payouts',
  },
  incomplete: { text: 'Stripe needs more details before you can be paid.', button: 'Continue at Stripe' },
  in_review: { text: 'Stripe is checking your details. You need not keep this page open.' },
  ready: { text: 'Your account at Stripe is ready for payouts.' },
  rejected: { text: 'Stripe has closed or rejected your account. Ask support how you can be paid.' },
  unknown_account: { text: 'Stripe does not know your payout account. Ask support to correct it.' },
  by_bank: { text: 'You are paid by bank transfer. Support can change the account.' },
};

function wordsFor({ state, isPayoutAccount }: Onboarding): (typeof STATES)[Onboarding['state']] {
  if (isPayoutAccount) return STATES[state];
  if (state === 'ready') return { text: `${STATES.ready.text} They begin once an operator has set your commission.` };
  return STATES[state === 'unknown_account' ? 'not_started' : state];
}

/** Stripe sends a spent link back here with this query, which is taken out of the address once it is read. */
function useCameFromSpentLink(): boolean {
  const [isSpent] = useState(() => location.search === '?link=expired');
  useEffect(() => {
    if (isSpent) history.replaceState(history.state, '', `${location.pathname}${location.hash}`);
  }, [isSpent]);
  return isSpent;
}

/** How far a payee's account at Stripe is, and the way to Stripe's page. */
export function PayoutSetup({ payee }: { payee: Payee }): ReactNode {
  const query = useOnboarding(payee);
  const isLinkSpent = useCameFromSpentLink();
  async function goToStripe(): Promise<void> {
    const { url } = await api.ask(apiUrl(PAYEE_PATHS[payee.kind].onboarding, { id: payee.id }), {});
    location.assign(url);
  }
  return (
    <Section title="Payout set-up">
      <Loaded query={query}>
        {(onboarding) => {
          if (!onboarding) return null;
          const { text, button } = wordsFor(onboarding);
          return (
            <>
              {button && isLinkSpent && (
                <p className="note warn">That link had expired or been used. The button below makes a new one.</p>
              )}
              <p>{text}</p>
              {button && (
                <div className="row">
                  <ActionButton kind="primary" action={goToStripe}>
                    {button}
                  </ActionButton>
                </div>
              )}
            </>
          );
        }}
      </Loaded>
    </Section>
  );
}
