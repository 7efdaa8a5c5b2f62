import { EventStreams, route, type Caller, type Job, type ServerEvent, type Service } from '@tiffin/kit';
import { STAFF } from '@tiffin/store-access';
import { z } from 'zod';
import { storeAskedFor, storeQuery } from '../access/access.ts';
import { whoLostAccess } from '../access/lost-access.ts';
import { streamLimits } from './stream-limits.ts';
import { nextPages, type Page } from './stream-pages.ts';
import { START, eventIdOf, positionOf, type Position } from './stream-position.ts';
import { ticketView, viewOf } from '../tickets/ticket-view.ts';

interface Listener {
  readonly caller: Caller;
  readonly storeId: string;
  position: Position;
}

const listeners = new EventStreams<Listener>();
let polledAt = -Infinity;

const POLL_MS = 250;
const BETWEEN_PAGES_MS = 10;
/** With the size of a page, this bounds what is in memory at once. */
const LISTENERS_PER_QUERY = 200;

/** Moves the listener past the page, and gives its events. */
function turn(listener: Listener, page: Page): ServerEvent[] {
  listener.position = page.position;
  return page.events.map(({ ticket, position }) => ({
    id: eventIdOf(position),
    data: ticketView.parse(viewOf(ticket)),
  }));
}

const pushIn = (service: Service, ms: number): void => service.wake(pushTickets.name, new Date(Date.now() + ms));

/** A few queries serve all of this replica's tablets. A tablet that has not read its last page is sent no more. */
export const pushTickets: Job = {
  name: 'push-tickets',
  everyMs: 1000,
  async run(service) {
    const { all } = listeners;
    const isPoll = performance.now() - polledAt > POLL_MS - BETWEEN_PAGES_MS;
    if (isPoll) polledAt = performance.now();
    if (all.length > 0) pushIn(service, polledAt + POLL_MS - performance.now());
    const waiting = all.filter(({ position, stream }) => stream.isReady && (isPoll || position.partial));
    while (waiting.length > 0) {
      const asking = waiting.splice(0, LISTENERS_PER_QUERY);
      const pages = await nextPages(service.db, asking);
      asking.forEach((listener, index) => listener.stream.send(turn(listener, pages[index] as Page)));
      if (pages.some(({ position }) => position.partial)) pushIn(service, BETWEEN_PAGES_MS);
    }
  },
};

export const endRevokedStreams: Job = {
  name: 'end-revoked-streams',
  everyMs: 1000,
  async run({ db }) {
    for (const { stream } of await whoLostAccess(db, listeners.all)) stream.end();
  },
};

export const ticketStream = route({
  method: 'GET',
  path: '/api/tickets/stream',
  summary: "Follow a store's tickets as server-sent events. Last-Event-ID resumes, on any replica.",
  roles: STAFF,
  query: z.object(storeQuery),
  produces: 'text/event-stream',
  async handle(request) {
    const { caller, db, service, http } = request;
    const storeId = await storeAskedFor(request);
    const listener = listeners.admit(http.response, streamLimits(service), storeId, {
      caller,
      storeId,
      position: START,
    });
    const position = await positionOf(db, http.request.get('last-event-id'));
    const [first] = await nextPages(db, [{ storeId, position }]);
    listener.stream.begin(turn(listener, first as Page));
    pushIn(service, BETWEEN_PAGES_MS);
  },
});
