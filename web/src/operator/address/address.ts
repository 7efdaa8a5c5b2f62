// The console's place and filters, both in the fragment: `#/operator/orders?search=3fa9c1`.
// The router's own hook would put the filters before the `#`, where they follow every link and reach servers' logs.
import { useSyncExternalStore } from 'react';

const listeners = new Set<() => void>();
const notify = (): void => listeners.forEach((listener) => listener());
addEventListener('hashchange', notify);

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

const currentPath = (): string => location.hash.replace(/^#|\?.*/g, '');
const currentQuery = (): string => /\?(.*)/.exec(location.hash)?.[1] ?? '';

function navigate(to: string, { replace = false } = {}): void {
  if (location.hash === `#${to}`) return;
  const before = currentPath();
  history[replace ? 'replaceState' : 'pushState'](null, '', `#${to}`);
  // The shell takes the focus and scrolls to the top when it hears of a change, which suits only a new page.
  if (currentPath() === before) notify();
  else dispatchEvent(new HashChangeEvent('hashchange'));
}

/** A location hook for the router. */
export const useAddress = Object.assign(
  (): [string, typeof navigate] => [useSyncExternalStore(subscribe, currentPath), navigate],
  { hrefs: (path: string) => `#${path}` },
);

export type Filters<Name extends string> = Partial<Record<Name, string>>;
export type SetFilters<Name extends string> = (filters: Filters<Name>, options?: { replace: boolean }) => void;

/** The address's filters with these names, and a way to replace them, which Back undoes. Empty ones are left out. */
export function useFilters<Name extends string>(names: readonly Name[]): [Filters<Name>, SetFilters<Name>] {
  const query = new URLSearchParams(useSyncExternalStore(subscribe, currentQuery));
  const entries = (valueOf: (name: Name) => string | null | undefined): [string, string][] =>
    names.map((name): [string, string] => [name, valueOf(name) ?? '']).filter(([, value]) => value);
  function setFilters(filters: Filters<Name>, options?: { replace: boolean }): void {
    const next = new URLSearchParams(entries((name) => filters[name])).toString();
    navigate(`${currentPath()}${next && `?${next}`}`, options);
  }
  return [Object.fromEntries(entries((name) => query.get(name))) as Filters<Name>, setFilters];
}
