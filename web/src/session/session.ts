import { identitiesIn, type Identity, type Role } from './identity.ts';
import { tabState } from './tab-state.ts';

interface Session {
  /** Empty when signed out. Of several with one role, the first is in use. */
  identities: Identity[];
  /** Whether a visitor is shown the sign-in page in place of the stores. */
  isSigningIn?: boolean;
  /** Why the user is signed out, if not by choice. */
  notice?: string;
}

const session = tabState<Session>('tiffin.session', { identities: [] });

export const useSession = (): Session => session.use((it) => it);

export const startSession = (tokens: string[]): void => session.set({ identities: tokens.flatMap(identitiesIn) });

export const endSession = (notice?: string): void => session.set({ identities: [], isSigningIn: true, notice });

/** Says something on the sign-in page, unless the user has left it. */
export function noteAfterSignOut(notice: string): void {
  if (session.get().isSigningIn) endSession(notice);
}

export const browseAsVisitor = (): void => session.set({ identities: [] });

export function actAs(identity: Identity): void {
  session.set({ identities: [identity, ...session.get().identities.filter((other) => other !== identity)] });
}

/** The address names the role: `#/store/menu` is the store's. */
export function currentIdentity(): Identity | undefined {
  const role = location.hash.split(/[/?]/)[1];
  return session.get().identities.find((identity) => identity.role === role);
}

/** Tells users apart, and stays the same when a token is renewed. */
export function currentUser(): string | undefined {
  const identity = currentIdentity();
  return identity && `${identity.role}/${identity.id}`;
}

export function useIdentity(role: Role, id?: string): Identity | undefined {
  return useSession().identities.find((identity) => identity.role === role && (!id || identity.id === id));
}
