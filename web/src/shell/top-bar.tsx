import type { ReactNode } from 'react';
import { ROLES, type Identity } from '../session/identity.ts';
import { leaveProvider } from '../session/oidc.ts';
import { actAs, endSession } from '../session/session.ts';
import { Button, words } from '../ui/index.ts';

function signOut(): void {
  endSession();
  void leaveProvider();
}

export function TopBar({ identities, current }: { identities: Identity[]; current: Identity }): ReactNode {
  const roles = ROLES.filter((role) => identities.some((identity) => identity.role === role));
  const peers = identities.filter(({ role }) => role === current.role).sort((a, b) => a.id.localeCompare(b.id));
  return (
    <header className="top">
      <div className="row">
        <span className="brand">
          <img src="/icon.svg" alt="" width={24} height={24} /> Tiffin
        </span>
        <nav className="roles" aria-label="Role">
          {roles.length > 1 &&
            roles.map((role) => (
              <a key={role} href={`#/${role}`} aria-current={role === current.role ? 'page' : undefined}>
                {words(role)}
              </a>
            ))}
        </nav>
        <div className="account">
          {peers.length > 1 ? (
            <select
              aria-label="Signed in as"
              value={current.id}
              onChange={({ target }) => actAs(peers[target.selectedIndex] ?? current)}
            >
              {peers.map(({ id }) => (
                <option key={id}>{id}</option>
              ))}
            </select>
          ) : (
            <span className="muted">{current.id}</span>
          )}
          <Button kind="link" onClick={signOut}>
            Sign out
          </Button>
        </div>
      </div>
    </header>
  );
}
