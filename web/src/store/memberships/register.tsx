import { useEffect, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { apiUrl, type Membership } from '../../api/index.ts';
import { editsOf, keepEdits } from '../editing/kept-edits.ts';
import type { ProfileFields } from '../profile/profile-fields.ts';
import { Profile } from '../profile/profile.tsx';
import { chooseStore } from './chosen-store.ts';

/** A store gets the ID of whoever registers it. Once it exists, even if the answer was lost, this leads to it. */
export function Register({ subject, memberships }: { subject: string; memberships: Membership[] }): ReactNode {
  const [, navigate] = useLocation();
  const own = memberships.find(({ storeId }) => storeId === subject);
  useEffect(() => {
    if (!own) return;
    // After a lost answer the form's edits are still kept. They began from a blank, where a stored profile has a name.
    const url = apiUrl('/api/stores/{id}', { id: subject });
    if (editsOf<ProfileFields>(url)?.bases[0]?.name === '') keepEdits(url, null);
    chooseStore(subject, own);
    navigate('/tickets', { replace: true });
  }, [own, subject, navigate]);

  return (
    !own && (
      <>
        <h1>Register a new store</h1>
        <p className="note listing">
          You will own it, and customers see it once an operator has approved it. If you work for a store that is
          already on Tiffin, <Link href="/stores">join that store</Link> instead.
        </p>
        <Profile id={subject} />
      </>
    )
  );
}
