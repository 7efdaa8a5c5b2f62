import { useState, type ReactNode } from 'react';
import { api, apiUrl, type RiderAccount, type StoreAccount } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Field, MoneyField, Select, toMajor, toMinor } from '../../ui/index.ts';

type PayoutTerms = Pick<StoreAccount, 'payoutAccount' | 'payoutMethod'>;

export const METHODS: Record<PayoutTerms['payoutMethod'], string> = { stripe: 'Stripe', bank: 'Bank transfer' };

function PayoutFields({ terms }: { terms: StoreAccount | RiderAccount | null }): ReactNode {
  // The terms are read again while the form is open, and the fields keep what they began with.
  const [shown] = useState(terms);
  return (
    <>
      <input type="hidden" name="shownMethod" value={shown?.payoutMethod ?? 'stripe'} />
      <input type="hidden" name="shownAccount" value={shown?.payoutAccount ?? ''} />
      <Select label="Paid by" name="payoutMethod" defaultValue={shown?.payoutMethod ?? 'stripe'}>
        {Object.entries(METHODS).map(([method, text]) => (
          <option key={method} value={method}>
            {text}
          </option>
        ))}
      </Select>
      <Field
        label="Payout account"
        name="payoutAccount"
        hint="By Stripe, a connected account’s ID, or empty to use the one that they set up themselves. By bank, the account as your bank’s file needs it."
        defaultValue={shown?.payoutAccount ?? ''}
        autoComplete="off"
        maxLength={205}
      />
    </>
  );
}

/** What was left alone is not sent, so it cannot undo an account that was set up meanwhile. */
function payoutTermsIn(field: (name: string) => string): Partial<PayoutTerms> {
  const [account, method] = [field('payoutAccount'), field('payoutMethod')];
  const payoutMethod = method as PayoutTerms['payoutMethod'];
  if (account !== field('shownAccount')) return { payoutAccount: account || null, payoutMethod };
  // An account that is left in the field means nothing to the other method.
  return method === field('shownMethod') ? {} : { payoutMethod };
}

export function RiderTermsForm({ id, terms }: { id: string; terms: RiderAccount | null }): ReactNode {
  return (
    <Confirm
      label="Set payout account"
      question={`Where is the rider ${id} paid?`}
      submit="Save account"
      kind="primary"
      action={(field) => api.put(apiUrl('/api/settlement/riders/{id}', { id }), payoutTermsIn(field))}
    >
      <PayoutFields terms={terms} />
    </Confirm>
  );
}

export function StoreTermsForm({ id, terms }: { id: string; terms: StoreAccount | null }): ReactNode {
  const save = (field: (name: string) => string): Promise<unknown> =>
    api.put(apiUrl('/api/settlement/stores/{id}', { id }), {
      ...payoutTermsIn(field),
      commissionBp: Math.round(Number(field('commissionBp')) * 100),
      minRiderPay: toMinor(field('minRiderPay')),
      businessNumber: field('businessNumber') || null,
    });
  return (
    <Confirm label="Set terms" question={`Terms for the store ${id}`} submit="Save terms" kind="primary" action={save}>
      <p>
        {terms
          ? 'The commission and the minimum pay apply to orders placed from now on.'
          : 'These first terms also apply to the orders that it has had.'}
      </p>
      <Field
        label="Commission, in percent"
        name="commissionBp"
        type="number"
        inputMode="decimal"
        min={0}
        max={100}
        step={0.01}
        defaultValue={terms ? terms.commissionBp / 100 : ''}
        required
      />
      <MoneyField
        label="Minimum pay for a rider"
        name="minRiderPay"
        hint="The store tops up a delivery fee that is lower."
        defaultValue={toMajor(terms?.minRiderPay ?? 0)}
        required
      />
      <PayoutFields terms={terms} />
      <Field
        label="Business number (optional)"
        name="businessNumber"
        hint="It is printed on invoices."
        defaultValue={terms?.businessNumber ?? ''}
        maxLength={64}
      />
    </Confirm>
  );
}
