import './store.css';
import type { ReactNode } from 'react';
import { useRoute } from 'wouter';
import { apiUrl, useApi, useOnReconnect, type Membership } from '../api/index.ts';
import { Button, Loaded } from '../ui/index.ts';
import { chooseStore, useChosenStore, useCurrentStore } from './memberships/chosen-store.ts';
import { MyStores } from './memberships/my-stores.tsx';
import { Register } from './memberships/register.tsx';
import { Tablet } from './tablet.tsx';

interface WorkplaceProps {
  subject: string;
  memberships: Membership[];
  onRefused: () => unknown;
}

/** Someone who loses their store is told so, and never finds another store's tickets under their finger. */
function Workplace({ subject, memberships, onRefused }: WorkplaceProps): ReactNode {
  const chosen = useChosenStore(subject);
  const current = useCurrentStore(subject, memberships);
  if (current) return <Tablet key={current.storeId} membership={current} {...{ subject, memberships, onRefused }} />;
  return (
    <div className="stack tablet">
      {chosen && (
        <div className="note warn row spread notice listing words">
          <p role="alert">You are no longer a member of {chosen.name}.</p>
          <Button steady onClick={() => chooseStore(subject)}>
            Dismiss
          </Button>
        </div>
      )}
      <h1>{memberships.length > 0 ? 'Choose a store' : 'You are not in a store'}</h1>
      <MyStores subject={subject} memberships={memberships} />
    </div>
  );
}

export function StoreApp({ id: subject }: { id: string }): ReactNode {
  const query = useApi(apiUrl('/api/memberships'));
  useOnReconnect(query.refetch);
  const [isRegistering] = useRoute('/register');
  const memberships = query.data?.items;
  if (!memberships) return <Loaded query={query}>{() => null}</Loaded>;
  if (isRegistering) return <Register subject={subject} memberships={memberships} />;
  // A hidden page does not poll, and would go on ringing for a store that it has lost.
  const onRefused = (): unknown => query.refetch({ cancelRefetch: false });
  return <Workplace subject={subject} memberships={memberships} onRefused={onRefused} />;
}
