import { searchPattern, sharedTable, type Queries, type Tx } from '@tiffin/kit';
import type { Rider } from './rider.ts';

export const riders = sharedTable('riders', (riderId) => `rider/${riderId}`);

export const findRider = (db: Queries, riderId: string): Promise<Rider | undefined> => db.first`
  select id, standing, available,
         (select order_id from deliveries where rider_id = riders.id and state in ('ASSIGNED', 'PICKED_UP'))
  from riders where id = ${riderId}`;

interface RiderFilter {
  readonly available?: boolean;
  readonly busy?: boolean;
  readonly standing?: Rider['standing'];
  readonly search?: string;
}

export const ridersAfter = (db: Queries, filter: RiderFilter, id: string, limit: number): Promise<Rider[]> => db.all`
  select id, standing, available, order_id
  from riders left join lateral (
    select order_id from deliveries where rider_id = riders.id and state in ('ASSIGNED', 'PICKED_UP')) as job on true
  where id > ${id} and (available = ${filter.available ?? null}) is not false
    and ((order_id is not null) = ${filter.busy ?? null}) is not false
    and standing = coalesce(${filter.standing}, standing) and id ~ ${searchPattern(filter.search ?? '')}
  order by id limit ${limit}`;

export const saveAvailability = (tx: Tx, riderId: string, available: boolean): Promise<void> => riders.locked(
  tx,
  riderId,
).one`
  insert into riders (id, available) values (${riderId}, ${available})
  on conflict (id) do update set available = excluded.available`;

export const saveStanding = (tx: Tx, { id, standing, available }: Omit<Rider, 'orderId'>): Promise<void> =>
  riders.locked(tx, id).one`
  insert into riders (id, standing, available) values (${id}, ${standing}, ${available})
  on conflict (id) do update set standing = excluded.standing, available = excluded.available`;

export const noteAssignment = (tx: Tx, riderId: string): Promise<void> =>
  riders.locked(tx, riderId).one`update riders set last_assigned_at = ${tx.now} where id = ${riderId}`;
