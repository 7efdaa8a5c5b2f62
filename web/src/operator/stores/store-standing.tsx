import type { ReactNode } from 'react';
import { api, apiUrl, type Store } from '../../api/index.ts';
import { ChangeStanding } from '../directory/standing.tsx';

const change =
  ({ id }: Store, standing: 'active' | 'suspended') =>
  (): Promise<unknown> =>
    api.put(apiUrl('/api/stores/{id}/standing', { id }), { standing });

export function ApproveStore({ store }: { store: Store }): ReactNode {
  return (
    <ChangeStanding
      verb={store.standing === 'pending' ? 'Approve' : 'Reinstate'}
      name={store.name}
      action={change(store, 'active')}
    >
      Customers see it, and it takes orders whenever it is open. It is paid only if it has terms and a payout account.
    </ChangeStanding>
  );
}

export function SuspendStore({ store }: { store: Store }): ReactNode {
  return (
    <ChangeStanding verb="Suspend" name={store.name} action={change(store, 'suspended')}>
      It leaves the customers’ list and takes no new orders. Those under way finish. Only an operator can undo this.
    </ChangeStanding>
  );
}
