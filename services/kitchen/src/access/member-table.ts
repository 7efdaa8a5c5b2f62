import type { MemberRole } from '@tiffin/contracts';
import type { Queries, Tx } from '@tiffin/kit';

export interface Member {
  readonly storeId: string;
  readonly subject: string;
}

export const findRole = async (db: Queries, { storeId, subject }: Member): Promise<MemberRole | null> =>
  (await db.first<{ role: MemberRole }>`select role from members where store_id = ${storeId} and subject = ${subject}`)
    ?.role ?? null;

export const membersOf = (db: Queries, storeId: string): Promise<{ subject: string; role: MemberRole }[]> =>
  db.all`select subject, role from members where store_id = ${storeId} order by added_at, subject`;

/** The store that has the subject's ID comes first, and then the others in the order of joining. */
export const membershipsOf = (db: Queries, subject: string): Promise<{ storeId: string; role: MemberRole }[]> => db.all`
  select store_id, role from (
    select id as store_id, 'owner' as role, '-infinity'::timestamptz as added_at from stores where id = ${subject}
    union all
    select store_id, role, added_at from members where subject = ${subject}) as memberships
  order by added_at, store_id`;

/** Those of them who are still members. */
export const stillMembers = (db: Queries, members: readonly Member[]): Promise<Member[]> => db.all`
  select store_id, subject
  from unnest(${members.map(({ storeId }) => storeId)}::text[], ${members.map(({ subject }) => subject)}::text[])
    as asked (store_id, subject)
  join members using (store_id, subject)`;

export const saveMember = (tx: Tx, { storeId, subject }: Member, role: MemberRole): Promise<void> => tx.one`
  insert into members (store_id, subject, role) values (${storeId}, ${subject}, ${role})
  on conflict (store_id, subject) do update set role = excluded.role`;

export const deleteMember = (tx: Tx, { storeId, subject }: Member): Promise<number> =>
  tx.run`delete from members where store_id = ${storeId} and subject = ${subject}`;
