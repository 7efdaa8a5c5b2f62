import { consumerKey } from '@tiffin/contracts';
import { searchPattern, sharedTable, type Queries, type Tx } from '@tiffin/kit';
import type { Consumer } from './consumer.ts';

/** Every order of a consumer may change their points. */
export const consumers = sharedTable('consumers', consumerKey);

export const findConsumer = (db: Queries, id: string): Promise<Consumer | undefined> => db.first`
  select id, name, email, can_order,
         points + (select coalesce(sum(amount), 0) from credits where consumer_id = ${id}) as points
  from consumers where id = ${id}`;

/** Those who were erased are left out. */
export function consumersAfter(
  db: Queries,
  id: string,
  limit: number,
  { search, canOrder }: { search?: string; canOrder?: boolean },
): Promise<(Consumer & { name: string })[]> {
  const pattern = search ? searchPattern(search) : null;
  return db.all`
    select id, name, email, can_order,
           points + (select coalesce(sum(amount), 0) from credits where consumer_id = consumers.id) as points
    from consumers
    where id > ${id} and name is not null and can_order = coalesce(${canOrder}, can_order)
      and (${pattern}::text is null or concat_ws(e'\\n', id, name, email) ~ ${pattern})
    order by id limit ${limit}`;
}

export const saveProfile = (
  tx: Tx,
  { id, name, email, canOrder }: Omit<Consumer, 'points'>,
): Promise<Consumer> => consumers.locked(tx, id).one`
  insert into consumers (id, name, email, can_order) values (${id}, ${name}, ${email}, ${canOrder})
  on conflict (id) do update set name = excluded.name, email = excluded.email, can_order = excluded.can_order
  returning id, name, email, can_order,
            points + (select coalesce(sum(amount), 0) from credits where consumer_id = ${id}) as points`;

/** Someone who never had a profile is marked as erased too, since their rejected orders have addresses. */
export const eraseProfile = (tx: Tx, id: string): Promise<void> => consumers.locked(tx, id).one`
  insert into consumers (id, can_order) values (${id}, false)
  on conflict (id) do update set name = null, email = null, can_order = false`;

export const addToBalance = (tx: Tx, id: string, points: number): Promise<void> =>
  consumers.locked(tx, id).one`update consumers set points = points + ${points} where id = ${id}`;
