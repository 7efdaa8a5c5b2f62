// The store that each user of this tab works in. It is kept as they last saw it, so that a change can be told to them.
import { useEffect } from 'react';
import type { Membership } from '../../api/index.ts';
import { stateUntilSignOut } from '../../session/personal-state.ts';

interface Choice extends Membership {
  /** Until the user dismisses the news. */
  isRoleNew?: boolean;
}

const choices = stateUntilSignOut<{ subject: string; choice: Choice }[]>('tiffin.chosen-stores', []);

export const useChosenStore = (subject: string): Choice | undefined =>
  choices.use((all) => all.find((it) => it.subject === subject)?.choice);

/** Without a `choice`, it forgets theirs. */
export function chooseStore(subject: string, choice?: Choice): void {
  const others = choices.get().filter((it) => it.subject !== subject);
  choices.set(choice ? [...others, { subject, choice }] : others);
}

/** The chosen store, unless it is lost. Someone's only store is chosen for them, and stays so if they join another. */
export function useCurrentStore(subject: string, memberships: Membership[]): Membership | undefined {
  const chosen = useChosenStore(subject);
  const current = memberships.find(({ storeId }) => (chosen ? storeId === chosen.storeId : memberships.length === 1));
  useEffect(() => {
    if (!current || (current.role === chosen?.role && current.name === chosen.name)) return;
    chooseStore(subject, { ...current, isRoleNew: chosen && (chosen.isRoleNew || chosen.role !== current.role) });
  }, [subject, chosen, current]);
  return current;
}
