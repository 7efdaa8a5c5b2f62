import type { ReactNode } from 'react';
import type { Store } from '../api/index.ts';
import { Badge } from '../ui/index.ts';

/** An active store has none. */
export function StandingWarning({ standing }: Pick<Store, 'standing'>): ReactNode {
  if (standing === 'active') return null;
  return standing === 'pending' ? (
    <Badge state="not_approved_yet" tone="warn" />
  ) : (
    <Badge state={standing} tone="bad" />
  );
}
