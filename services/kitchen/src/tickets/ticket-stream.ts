import type { ServerResponse } from 'node:http';
import { route, type Job, type Queries } from '@tiffin/kit';
import { z } from 'zod';
import { storeAskedFor, storeQuery, ticketView } from './ticket-view.ts';
import { SHOWN_TO_STORE, type Ticket } from './ticket.ts';

/**
 * A tablet's place in its stream is a database snapshot: it has been sent every change visible in it. Unlike a
 * counter or a time, that cannot skip a transaction which commits late, and it means the same to every replica.
 */
interface Listener {
  readonly storeId: string;
  readonly response: ServerResponse;
  snapshot: string;
  writtenAt: number;
}

const listeners = new Set<Listener>();

const KEEP_ALIVE_MS = 15_000;
/** The tablet then reconnects, which checks its token again. */
const STREAM_FOR_MS = 300_000;
/** A new tablet gets the tickets that still need the store: a cooked one drops out after this long. */
const READY_SHOWN_FOR = '3 hours';

interface Changes {
  readonly snapshot: string;
  readonly tickets: (Ticket & { listener: number })[];
}

/** The snapshot and the rows come from one statement, so nothing falls between them. */
async function split(rows: Promise<(Ticket & { snapshot: string; listener: number })[]>): Promise<Changes> {
  const all = await rows;
  return { snapshot: all[0]?.snapshot ?? '', tickets: all.filter((row) => row.orderId) };
}

const openTickets = (db: Queries, storeId: string): Promise<Changes> =>
  split(db.all`
  select pg_current_snapshot()::text as snapshot, tickets.* from (select) as always
  left join tickets on store_id = ${storeId}
    and (state in ('AWAITING_ACCEPTANCE', 'REVISION_PENDING', 'ACCEPTED', 'COOKING')
         or state = 'READY' and ready_at > now() - ${READY_SHOWN_FOR}::interval)
  order by order_id`);

const changesFor = (db: Queries, asking: Listener[]): Promise<Changes> =>
  split(db.all`
  select pg_current_snapshot()::text as snapshot, changed.* from (select) as always
  left join (
    select listener, tickets.*
    from unnest(${asking.map((it) => it.storeId)}::text[], ${asking.map((it) => it.snapshot)}::pg_snapshot[])
      with ordinality as asking (store_id, seen, listener)
    join tickets on tickets.store_id = asking.store_id and state = any(${SHOWN_TO_STORE})
      and changed_in >= pg_snapshot_xmin(seen) and changed_in < pg_snapshot_xmax(pg_current_snapshot())
      and not pg_visible_in_snapshot(changed_in, seen)) as changed on true
  order by changed_in`);

/** An ID from another database, or one that is no snapshot at all, starts the stream afresh. */
async function canResumeFrom(db: Queries, id: string): Promise<boolean> {
  const usable = db.first`select where pg_snapshot_xmax(${id}::pg_snapshot) <= pg_snapshot_xmax(pg_current_snapshot())`;
  return usable.then(Boolean, () => false);
}

/** Only the last event carries the new place, so a tablet that is cut off midway gets the whole group again. */
function send(listener: Listener, tickets: Ticket[], snapshot: string): void {
  const events = tickets.map((ticket, index) => {
    const id = index === tickets.length - 1 ? snapshot : listener.snapshot;
    return `id: ${id}\ndata: ${JSON.stringify(ticketView.parse(ticket))}\n\n`;
  });
  listener.snapshot = snapshot;
  if (events.length === 0 && Date.now() - listener.writtenAt < KEEP_ALIVE_MS) return;
  listener.writtenAt = Date.now();
  if (!listener.response.writableEnded) listener.response.write(events.join('') || ': still here\n\n');
}

/** One query serves all of this replica's tablets. */
export const pushTickets: Job = {
  name: 'push-tickets',
  everyMs: 1000,
  async run(service) {
    if (listeners.size > 0) service.wake(pushTickets.name, new Date(Date.now() + 250));
    const asking = [...listeners].filter(({ response }) => !response.writableNeedDrain);
    if (asking.length === 0) return;
    const { snapshot, tickets } = await changesFor(service.db, asking);
    const groups = asking.map((): Ticket[] => []);
    for (const ticket of tickets) groups[ticket.listener - 1]?.push(ticket);
    asking.forEach((listener, index) => send(listener, groups[index] ?? [], snapshot));
  },
};

export const ticketStream = route({
  method: 'GET',
  path: '/api/tickets/stream',
  summary: "Follow a store's tickets as server-sent events. Last-Event-ID resumes, on any replica.",
  roles: ['store'],
  query: z.object(storeQuery),
  produces: 'text/event-stream',
  async handle({ db, caller, query, http: { request, response } }) {
    const storeId = storeAskedFor(caller, query.storeId);
    const lastId = request.get('last-event-id');
    const start =
      lastId && (await canResumeFrom(db, lastId)) ? { snapshot: lastId, tickets: [] } : await openTickets(db, storeId);
    if (response.destroyed) return;

    const listener = { storeId, response, snapshot: '', writtenAt: 0 };
    response
      .writeHead(200, { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' })
      .write('retry: 1000\n\n');
    send(listener, start.tickets, start.snapshot);
    listeners.add(listener);
    const limit = setTimeout(() => response.end(), STREAM_FOR_MS);
    response.on('close', () => {
      clearTimeout(limit);
      listeners.delete(listener);
    });
  },
});
