import type { ReactNode } from 'react';
import type { Role } from '../session/identity.ts';
import { actAs, useIdentity } from '../session/session.ts';

/** Says who has to act next. If the session can be that party too, it links to their screen. */
export function NextStep({ by, id, children }: { by?: Role; id?: string; children: ReactNode }): ReactNode {
  return (
    <p className="note busy">
      <strong>Next:</strong> {children} {by && <SwitchLink role={by} id={id} />}
    </p>
  );
}

function SwitchLink({ role, id }: { role: Role; id?: string }): ReactNode {
  const identity = useIdentity(role, id);
  return (
    identity && (
      <a href={`#/${role}`} onClick={() => actAs(identity)}>
        Continue as the {role}
      </a>
    )
  );
}
