// How a row names an option group: by its ID, or else by its name.
import { quoted } from '@tiffin/spreadsheet';
import { Unreadable } from './faults.ts';
import { groupBy, plainName } from './row-ids.ts';

export type GroupFinder = (written: string) => string | Unreadable;

/** Gives the function that finds the ID. */
export function groupFinder(groups: readonly { id: string; name?: string }[]): GroupFinder {
  const ids = new Set(groups.map(({ id }) => id));
  const byName = groupBy(groups, ({ name }) => plainName(name));
  return (written) => {
    if (ids.has(written)) return written;
    const [group, other] = byName.get(plainName(written)) ?? [];
    if (!group) return new Unreadable(`names ${quoted(written)}, which is not the id or the name of a group`);
    return other ? new Unreadable(`names ${quoted(written)}, as several groups are called. Use the id`) : group.id;
  };
}
