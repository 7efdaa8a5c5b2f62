import { startSession } from './session.ts';

/** Takes the key of the link that `tiffin up` prints out of the address bar and the tab's history. */
export function takeKey(): string | undefined {
  const key = /^#key=(.*)/.exec(location.hash)?.[1];
  if (key !== undefined) history.replaceState(null, '', '/');
  return key;
}

export async function signInWithKey(key: string): Promise<void> {
  const response = await fetch('/local-sign-in', { method: 'POST', headers: { authorization: `Bearer ${key}` } });
  if (!response.ok) throw new Error('This sign-in link is not valid. Each start of Tiffin prints a new one.');
  const { tokens } = (await response.json()) as { tokens: string[] };
  startSession(tokens);
}
