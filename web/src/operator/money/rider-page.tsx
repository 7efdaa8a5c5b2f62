import type { ReactNode } from 'react';
import { apiUrl, useOptional } from '../../api/index.ts';
import { PayeeBooks } from '../../statement/payee-books.tsx';
import type { Payee } from '../../statement/payee.ts';
import { Empty, Loaded } from '../../ui/index.ts';
import { OrderLink } from '../links.tsx';
import { RiderSummary } from '../riders/rider-summary.tsx';
import { PayeeAccount } from './payee-account.tsx';
import { RiderTermsForm } from './terms-forms.tsx';

export function RiderPage({ id }: { id: string }): ReactNode {
  const rider = useOptional(apiUrl('/api/riders/{id}', { id }));
  const terms = useOptional(apiUrl('/api/settlement/riders/{id}', { id }));
  const payee: Payee = { kind: 'rider', id };
  return (
    <>
      <h1>Rider {id}</h1>
      <Loaded query={rider}>
        {(found) => (found ? <RiderSummary rider={found} /> : <Empty>No rider has this ID.</Empty>)}
      </Loaded>
      <Loaded query={terms}>
        {(account) => (
          <PayeeAccount payee={payee} account={account}>
            <RiderTermsForm id={id} terms={account} />
          </PayeeAccount>
        )}
      </Loaded>
      <PayeeBooks reader="operator" payee={payee} order={(orderId) => <OrderLink id={orderId} />} />
    </>
  );
}
