import { consumerEvents, consumerKey } from '@tiffin/contracts';
import { subscribe, type Tx } from '@tiffin/kit';

export const followErasure = subscribe(consumerEvents, {
  async ConsumerErased(tx, { consumerId }) {
    await tx.run`insert into erased_consumers values (${consumerId}) on conflict do nothing`;
    await tx.run`update tickets set note = null where consumer_id = ${consumerId} and note is not null`;
  },
});

/** A ticket can arrive after its consumer's erasure, since they come on different topics. */
export async function noteToKeep(tx: Tx, consumerId: string, note: string | null): Promise<string | null> {
  if (note === null) return null;
  await tx.lock(consumerKey(consumerId));
  return (await tx.first`select from erased_consumers where id = ${consumerId}`) ? null : note;
}
