import type { Queries, Tx } from '@tiffin/kit';

/** False if the occasion has had its mail, or came before this service first started. */
export const noteOccasion = async (tx: Tx, occasion: string, at: Date): Promise<boolean> =>
  (await tx.run`
    insert into mails select ${occasion}, ${tx.now} from first_start where id = 1 and at <= ${at}
    on conflict do nothing`) > 0;

/** A clock that was ahead at the first start would keep mail off until its time came. */
export const repairFirstStart = (db: Queries): Promise<number> =>
  db.run`update first_start set at = now() where id = 1 and at > now()`;

export const deleteMailsBefore = (db: Queries, before: Date, limit: number): Promise<number> =>
  db.run`
    delete from mails where occasion = any(array(select occasion from mails where created_at < ${before} limit ${limit}))`;
