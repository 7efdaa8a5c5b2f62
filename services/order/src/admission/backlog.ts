import { SAGAS, earliestNow, latestNow, type Queries } from '@tiffin/kit';
import { createOrderByEvents } from '../choreography/create-order-by-events.ts';
import { createOrder } from '../sagas/create-order.ts';
import { TOLERATED_ORDERS, minimumCapacity, queueWindow, rateWindow, type Backlog } from './capacity.ts';

const CREATES = [createOrder.name, createOrderByEvents.name];

/** Another replica's clock may be this far ahead. */
const SKEW_MS = 2000;

/** A time that lies ahead was stored under a wrong clock, and would otherwise count until it had come and gone. */
export async function readBacklog(db: Queries, stepTimeoutMs: number): Promise<Backlog> {
  const now = earliestNow().getTime();
  const latest = new Date(latestNow().getTime() + SKEW_MS);
  const ago = (ms: number): Date => new Date(now - ms);
  const waiting = await db.one<Pick<Backlog, 'inFlight' | 'late' | 'queued'>>`
    with running as materialized (
      select key, started_at from ${SAGAS}
      where ended_at is null and name = any(${CREATES})
        and started_at between ${ago(stepTimeoutMs)} and ${latest})
    select count(*) as in_flight, count(*) filter (where started_at < ${ago(stepTimeoutMs / 2)}) as late,
           count(*) filter (where started_at < ${ago(queueWindow(stepTimeoutMs))}) as queued
    from running where (select card_action_for from orders where id = key::uuid) is null`;
  // With so little in flight there is room at any pace, and the count is saved.
  if (waiting.inFlight <= minimumCapacity(stepTimeoutMs) / 2 && waiting.queued <= TOLERATED_ORDERS)
    return { ...waiting, decided: 0, approvedLately: 0 };
  const pace = await db.one<Pick<Backlog, 'decided' | 'approvedLately'>>`
    select count(*) as decided,
           count(*) filter (where ended_at > ${ago(queueWindow(stepTimeoutMs))} and failure_reason is null) as approved_lately
    from ${SAGAS}
    where ended_at between ${ago(rateWindow(stepTimeoutMs))} and ${latest} and name = any(${CREATES})
      and failure_reason is distinct from 'timeout'`;
  return { ...waiting, ...pace };
}
