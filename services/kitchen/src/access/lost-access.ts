import { actsFor, type Caller, type Queries } from '@tiffin/kit';
import { keyOf } from '@tiffin/store-access';
import { liveKeys } from './key-table.ts';
import { stillMembers, type Member } from './member-table.ts';

const nameOf = ({ storeId, subject }: Member): string => `${storeId}/${subject}`;

/** Those of these callers who were let into a store, and have since been removed or had their key revoked. */
export async function whoLostAccess<Admitted extends { readonly caller: Caller; readonly storeId: string }>(
  db: Queries,
  admitted: readonly Admitted[],
): Promise<Admitted[]> {
  const removable = admitted.filter(({ caller, storeId }) => !actsFor(caller, 'store', storeId));
  if (removable.length === 0) return [];
  const memberOf = ({ caller, storeId }: Admitted): Member => ({ storeId, subject: caller.id });
  const keyIds = removable.flatMap(({ caller }) => keyOf(caller)?.id ?? []);
  const [keys, members] = await Promise.all([liveKeys(db, keyIds), stillMembers(db, removable.map(memberOf))]);
  const live = new Set([...keys.map(({ id }) => id), ...members.map(nameOf)]);
  return removable.filter((it) => !live.has(keyOf(it.caller)?.id ?? nameOf(memberOf(it))));
}
