import type { ReactNode } from 'react';
import { apiUrl, useOptional, type StoreAccount } from '../../api/index.ts';
import { PayeeBooks } from '../../statement/payee-books.tsx';
import type { Payee } from '../../statement/payee.ts';
import { percent } from '../../ui/format.ts';
import { Badge, Empty, Loaded, money } from '../../ui/index.ts';
import { StandingBadge } from '../directory/standing.tsx';
import { OrderLink } from '../links.tsx';
import { StoreSummary } from '../stores/store-summary.tsx';
import { PayeeAccount } from './payee-account.tsx';
import { StoreTermsForm } from './terms-forms.tsx';

const factsOf = ({ commissionBp, minRiderPay, businessNumber }: StoreAccount): Record<string, ReactNode> => ({
  Commission: percent(commissionBp),
  'Rider’s minimum': minRiderPay > 0 && money(minRiderPay),
  'Business number': businessNumber,
});

export function StorePage({ id }: { id: string }): ReactNode {
  const profile = useOptional(apiUrl('/api/stores/{id}', { id }));
  const store = profile.data;
  const terms = useOptional(apiUrl('/api/settlement/stores/{id}', { id }));
  const payee: Payee = { kind: 'store', id };
  return (
    <>
      <div className="row">
        <h1>{store?.name ?? id}</h1>
        {store && <StandingBadge standing={store.standing} />}
        {store && <Badge state={store.openNow ? 'open' : 'closed'} />}
      </div>
      <Loaded query={profile}>
        {(found) => (found ? <StoreSummary store={found} /> : <Empty>No store has this ID.</Empty>)}
      </Loaded>
      <h2>Terms</h2>
      <Loaded query={terms}>
        {(account) => (
          <PayeeAccount payee={payee} account={account} facts={account ? factsOf(account) : {}}>
            <StoreTermsForm id={id} terms={account} />
          </PayeeAccount>
        )}
      </Loaded>
      <PayeeBooks reader="operator" payee={payee} order={(orderId) => <OrderLink id={orderId} />} />
    </>
  );
}
