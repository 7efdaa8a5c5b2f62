import { consumerKey } from '@tiffin/contracts';
import type { Tx } from '@tiffin/kit';

export async function eraseNotes(tx: Tx, { consumerId }: { consumerId: string }): Promise<void> {
  await tx.run`insert into erased_consumers values (${consumerId}) on conflict do nothing`;
  await tx.run`update tickets set note = null where consumer_id = ${consumerId} and note is not null`;
}

/** A ticket can arrive after its consumer's erasure, since they come on different topics. */
export async function noteToKeep(tx: Tx, consumerId: string, note: string | null): Promise<string | null> {
  if (note === null) return null;
  await tx.lock(consumerKey(consumerId));
  return (await tx.first`select from erased_consumers where id = ${consumerId}`) ? null : note;
}
