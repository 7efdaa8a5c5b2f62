import { readTogether, type Queries, type Tx } from '@tiffin/kit';

interface Webhook {
  readonly id: string;
  readonly storeId: string;
  readonly url: string;
  readonly secret: string;
  readonly createdBy: string;
  readonly createdAt: Date;
}

export const insertWebhook = (tx: Tx, { id, storeId, url, secret, createdBy, createdAt }: Webhook): Promise<void> =>
  tx.one`insert into webhooks values (${id}, ${storeId}, ${url}, ${secret}, ${createdBy}, ${createdAt})`;

export const webhooksOf = (db: Queries, storeId: string): Promise<Webhook[]> =>
  db.all`select * from webhooks where store_id = ${storeId} order by id`;

export const findWebhook = (db: Queries, storeId: string, id: string): Promise<Webhook | undefined> =>
  db.first`select * from webhooks where id = ${id} and store_id = ${storeId}`;

/** Its deliveries go with it. Says whether there was one. */
export const deleteWebhook = async (tx: Tx, storeId: string, id: string): Promise<boolean> =>
  (await tx.run`delete from webhooks where id = ${id} and store_id = ${storeId}`) > 0;

type Listener = Pick<Webhook, 'id' | 'storeId' | 'createdAt'>;

/** Every ticket's event asks this, and most stores have none. */
export const listenersOf = readTogether(async (db, storeIds: string[]) => {
  const found = await db.all<Listener>`select id, store_id, created_at from webhooks where store_id = any(${storeIds})`;
  return storeIds.map((storeId) => found.filter((it) => it.storeId === storeId));
});
