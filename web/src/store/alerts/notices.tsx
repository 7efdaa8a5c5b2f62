// What a store must see on whichever tab it is.
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Membership, Store, Ticket } from '../../api/index.ts';
import { ActionButton, Button, shortId } from '../../ui/index.ts';

const ORDERS_NAMED = 5;

export function StandingNotice({ store, isOwner }: { store: Store; isOwner: boolean }): ReactNode {
  if (store.standing === 'active') return null;
  if (store.standing === 'suspended') {
    return (
      <p className="note bad" role="alert">
        <strong>This store is suspended.</strong> It gets no new orders until an operator reinstates it. Finish the
        tickets that it has.
      </p>
    );
  }
  return (
    <p className="note warn" role="status">
      <strong>This store is waiting for approval.</strong> Customers cannot see it yet.{' '}
      {store.open ? 'It opens as soon as it is approved.' : 'Once approved, it stays closed until you open it.'}{' '}
      {isOwner && (
        <>
          Meanwhile, <Link href="/menu">write the menu</Link> and <Link href="/statement">set up payouts</Link>.
        </>
      )}
    </p>
  );
}

const NEW_ROLE: Record<Membership['role'], string> = {
  owner: 'You are now an owner of this store.',
  staff: 'You are no longer an owner of this store. As staff, you work its tickets and stock.',
};

export function RoleNotice({ role, dismiss }: { role: Membership['role']; dismiss: () => void }): ReactNode {
  return (
    <div className="note warn row spread notice">
      <p role="alert">{NEW_ROLE[role]}</p>
      <Button onClick={dismiss}>Dismiss</Button>
    </div>
  );
}

export function ClosedNotice({ reopen }: { reopen: () => Promise<unknown> }): ReactNode {
  return (
    <div className="note bad row spread notice">
      <p role="alert">
        <strong>Tiffin has closed your store,</strong> because three tickets in a row were not answered in time.
        Customers cannot order until you open it.
      </p>
      <ActionButton kind="primary" action={reopen}>
        Open the store again
      </ActionButton>
    </div>
  );
}

export function CanceledNotice({ canceled }: { canceled: Ticket[] }): ReactNode {
  const named = canceled.slice(-ORDERS_NAMED).map(({ orderId }) => shortId(orderId));
  const more = canceled.length - named.length;
  return (
    <p className="note bad" role="alert">
      <strong>
        Canceled: {named.length > 1 ? 'orders' : 'order'} {named.join(', ')}
        {more > 0 && ` and ${more} more`}.
      </strong>{' '}
      <Link href="/tickets">Acknowledge {named.length > 1 ? 'each' : 'it'} on its ticket.</Link>
    </p>
  );
}
