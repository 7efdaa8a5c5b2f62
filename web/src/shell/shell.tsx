import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ComponentType, type ReactNode } from 'react';
import { Redirect, Router, useLocation } from 'wouter';
import { CustomerApp, VisitorApp } from '../customer/customer-app.tsx';
import { OperatorApp } from '../operator/operator-app.tsx';
import { RiderApp } from '../rider/rider-app.tsx';
import type { Role } from '../session/identity.ts';
import { useSession } from '../session/session.ts';
import { StoreApp } from '../store/store-app.tsx';
import { words } from '../ui/index.ts';
import { CrashGuard } from './crash-guard.tsx';
import { SignIn } from './sign-in.tsx';
import { TopBar } from './top-bar.tsx';

/** Each gets the subject's ID, and routes below `#/ROLE`. */
const SCREENS: Record<Role, ComponentType<{ id: string }>> = {
  customer: CustomerApp,
  store: StoreApp,
  rider: RiderApp,
  operator: OperatorApp,
};

/** Polling is the retry. Offline, a call fails at once rather than being sent later, unwatched. */
const defaultOptions = {
  queries: { retry: false, networkMode: 'always' },
  mutations: { networkMode: 'always' },
} as const;

/** Keyed by identity, so that nobody is shown what was read for another. */
function OwnCache({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(() => new QueryClient({ defaultOptions }));
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}

export function Shell(): ReactNode {
  const { identities, isSigningIn, notice } = useSession();
  const [location] = useLocation();
  const main = useRef<HTMLElement>(null);
  const wanted = location.split('/')[1];
  const current = identities.find(({ role }) => role === wanted);
  const role = current?.role;

  useEffect(() => {
    document.title = role ? `${words(role)} · Tiffin` : 'Tiffin';
    // After a link, the keyboard goes on from the top of the new page.
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [location, role, isSigningIn]);

  if (!current) {
    if (identities[0]) return <Redirect to={`/${identities[0].role}`} replace />;
    if (isSigningIn || (wanted && wanted !== 'customer')) {
      return (
        <OwnCache>
          <SignIn notice={notice} />
        </OwnCache>
      );
    }
    if (!wanted) return <Redirect to="/customer" replace />;
  }
  const Screen = role && SCREENS[role];
  return (
    <>
      <TopBar identities={identities} current={current} />
      <main ref={main} tabIndex={-1} className="stack">
        <OwnCache key={current ? `${current.role}/${current.id}` : 'visitor'}>
          <CrashGuard>
            <Router base={`/${role ?? 'customer'}`}>
              {current && Screen ? <Screen id={current.id} /> : <VisitorApp />}
            </Router>
          </CrashGuard>
        </OwnCache>
      </main>
    </>
  );
}
