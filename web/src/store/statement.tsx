import type { ReactNode } from 'react';
import { apiUrl, useOptional } from '../api/index.ts';
import { Balance } from '../statement/balance.tsx';
import { PayeeBooks } from '../statement/payee-books.tsx';
import { percent } from '../ui/format.ts';
import { money, NextStep } from '../ui/index.ts';

function Account({ id }: { id: string }): ReactNode {
  const { data } = useOptional(apiUrl('/api/settlement/stores/{id}', { id }), { everyMs: 5000 });
  if (data === undefined) return null;
  if (!data) return <NextStep>An operator sets this store's commission.</NextStep>;
  const { balance, holdReason, commissionBp, minRiderPay } = data;
  return (
    <>
      <Balance kind="store" balance={balance} holdReason={holdReason} terms={`Commission ${percent(commissionBp)}`} />
      {minRiderPay > 0 && (
        <p className="muted">
          A rider gets at least {money(minRiderPay)} for a delivery. You top up a delivery fee that is lower.
        </p>
      )}
    </>
  );
}

export function Statement({ storeId }: { storeId: string }): ReactNode {
  return (
    <>
      <Account id={storeId} />
      <PayeeBooks reader="payee" payee={{ kind: 'store', id: storeId }} />
    </>
  );
}
