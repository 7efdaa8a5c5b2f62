import type { Queries, Tx } from '@tiffin/kit';

export const DELIVERY_STATES = ['pending', 'delivered', 'failed'] as const;

interface LatestAttempt {
  readonly state: (typeof DELIVERY_STATES)[number];
  readonly responseStatus: number | null;
  readonly error: string | null;
  readonly nextAttemptAt: Date | null;
}

/** One event on its way to one webhook. */
interface Delivery extends LatestAttempt {
  readonly id: string;
  readonly position: number;
  readonly webhookId: string;
  readonly type: string;
  readonly orderId: string;
  readonly body: string;
  readonly attempts: number;
  readonly lastAttemptAt: Date | null;
  readonly createdAt: Date;
}

type NewDelivery = Pick<Delivery, 'id' | 'webhookId' | 'type' | 'orderId' | 'body'>;

/** False if the webhook has just been deleted, or has this delivery already. */
export const insertDelivery = async (tx: Tx, { id, webhookId, type, orderId, body }: NewDelivery): Promise<boolean> =>
  (await tx.run`
    insert into webhook_deliveries (id, webhook_id, type, order_id, body, next_attempt_at, created_at)
    select ${id}, id, ${type}, ${orderId}, ${body}, ${tx.now}, ${tx.now} from webhooks where id = ${webhookId}
    for key share on conflict do nothing`) > 0;

export const findDelivery = (db: Queries, webhookId: string, id: string): Promise<Delivery | undefined> =>
  db.first`select * from webhook_deliveries where id = ${id} and webhook_id = ${webhookId}`;

export const findToSend = (db: Queries, id: string): Promise<Record<'url' | 'secret' | 'body', string> | undefined> =>
  db.first`
    select url, secret, body from webhook_deliveries as delivery join webhooks on webhooks.id = webhook_id
    where delivery.id = ${id}`;

/** Newest first. */
export const deliveriesBefore = (
  db: Queries,
  webhookId: string,
  position: number,
  limit: number,
): Promise<Delivery[]> =>
  db.all`
    select * from webhook_deliveries where webhook_id = ${webhookId} and position < ${position}
    order by position desc limit ${limit}`;

export const noteAttempt = (
  tx: Tx,
  id: string,
  { state, responseStatus, error, nextAttemptAt }: LatestAttempt,
): Promise<number> =>
  tx.run`
    update webhook_deliveries
    set state = ${state}, attempts = attempts + 1, response_status = ${responseStatus}, error = ${error},
        last_attempt_at = ${tx.now}, next_attempt_at = ${nextAttemptAt}
    where id = ${id}`;

export const markPending = (tx: Tx, id: string): Promise<number> =>
  tx.run`update webhook_deliveries set state = 'pending', next_attempt_at = ${tx.now} where id = ${id}`;

export const deleteDeliveriesBefore = (db: Queries, before: Date, limit: number): Promise<number> =>
  db.run`
    delete from webhook_deliveries where id = any(array(
      select id from webhook_deliveries where created_at < ${before} limit ${limit}))`;
