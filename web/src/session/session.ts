import { useSyncExternalStore } from 'react';
import { identitiesIn, type Identity, type Role } from './identity.ts';

export interface Session {
  /** Empty when signed out. Of several with one role, the first is in use. */
  identities: Identity[];
  /** Why the user is signed out, if not by choice. */
  notice?: string;
}

/** Kept for the tab alone, so that it survives a reload and ends with the tab. */
const STORED = 'tiffin.session';
const listeners = new Set<() => void>();
let session = JSON.parse(sessionStorage.getItem(STORED) ?? '{"identities":[]}') as Session;

function set(next: Session): void {
  session = next;
  sessionStorage.setItem(STORED, JSON.stringify({ identities: next.identities }));
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useSession = (): Session => useSyncExternalStore(subscribe, () => session);

export const startSession = (tokens: string[]): void => set({ identities: tokens.flatMap(identitiesIn) });

export const endSession = (notice?: string): void => set({ identities: [], notice });

export function actAs(identity: Identity): void {
  set({ identities: [identity, ...session.identities.filter((other) => other !== identity)] });
}

/** The address names the role: `#/store/menu` is the store's. */
export function currentIdentity(): Identity | undefined {
  const role = location.hash.split(/[/?]/)[1];
  return session.identities.find((identity) => identity.role === role);
}

export function useIdentity(role: Role, id?: string): Identity | undefined {
  return useSession().identities.find((identity) => identity.role === role && (!id || identity.id === id));
}
