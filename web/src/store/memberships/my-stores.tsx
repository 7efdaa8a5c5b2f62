import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { api, apiUrl, type Membership } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Button, Copyable, Section, words } from '../../ui/index.ts';
import { StandingWarning } from '../standing-warning.tsx';
import { chooseStore, useChosenStore } from './chosen-store.ts';

function StoreEntry({ subject, membership }: { subject: string; membership: Membership }): ReactNode {
  const { storeId, name, role, standing } = membership;
  const [, navigate] = useLocation();
  const isCurrent = useChosenStore(subject)?.storeId === storeId;
  function workHere(): void {
    chooseStore(subject, membership);
    navigate('/tickets');
  }
  return (
    <div className="row entry" role="group" aria-label={name}>
      <p>
        <strong>{name}</strong> <StandingWarning standing={standing} />
        <small>
          {words(role)} at {storeId}
          {isCurrent && '. You are working here.'}
        </small>
      </p>
      {!isCurrent && (
        <Button kind="primary" onClick={workHere}>
          Work here
        </Button>
      )}
      {storeId !== subject && (
        <Confirm
          steady
          kind="danger"
          label="Leave"
          question={`Leave ${name}?`}
          submit="Yes, leave it"
          action={() => api.delete(apiUrl('/api/stores/{id}/members/{subject}', { id: storeId, subject }))}
        >
          <p>You will no longer see its tickets. Only one of its owners can add you again.</p>
        </Confirm>
      )}
    </div>
  );
}

export function MyStores({ subject, memberships }: { subject: string; memberships: Membership[] }): ReactNode {
  return (
    <>
      {memberships.length > 0 && (
        <div className="card stack listing">
          {memberships.map((membership) => (
            <StoreEntry key={membership.storeId} subject={subject} membership={membership} />
          ))}
        </div>
      )}
      <Section title="Join a store" className="card listing">
        <p>Give this ID to one of the store's owners. The store appears here as soon as they have added you.</p>
        <Copyable text={subject} what="your ID" />
      </Section>
      {!memberships.some(({ storeId }) => storeId === subject) && (
        <p className="muted">
          Do you run a store that is not on Tiffin yet? <Link href="/register">Register a new store</Link>
        </p>
      )}
    </>
  );
}
