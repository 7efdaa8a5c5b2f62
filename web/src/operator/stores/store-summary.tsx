import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Store } from '../../api/index.ts';
import { Profile } from '../../store/profile/profile.tsx';
import { money } from '../../ui/index.ts';
import { Facts } from '../facts.tsx';
import { ordersPath } from '../links.tsx';
import { Members } from './members.tsx';
import { ApproveStore, SuspendStore } from './store-standing.tsx';

/** All of a store that the kitchen service keeps: its standing, profile and members. */
export function StoreSummary({ store }: { store: Store }): ReactNode {
  const { id, standing, address, phone, email, deliveryFee } = store;
  return (
    <>
      {standing === 'pending' && (
        <p className="note warn">This store registered itself, and takes no orders until you approve it.</p>
      )}
      <div className="card stack">
        <Facts of={{ ID: id, Address: address, Phone: phone, 'E-mail': email, 'Delivery fee': money(deliveryFee) }} />
        <div className="row">
          {standing !== 'active' && <ApproveStore store={store} />}
          {standing !== 'suspended' && <SuspendStore store={store} />}
          <Link href={ordersPath({ storeId: id })}>Its orders</Link>
        </div>
      </div>
      <details>
        <summary>Edit profile</summary>
        <Profile id={id} store={store} />
      </details>
      <Members id={id} />
    </>
  );
}
