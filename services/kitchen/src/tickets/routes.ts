import { LAST_ORDER_ID, MAX_LINES, lineUnits, orderId, ticketState, withLineId } from '@tiffin/contracts';
import {
  earliestNow,
  invalidField,
  notFound,
  page,
  pageOf,
  pageQuery,
  route,
  type Route,
  type RouteRequest,
} from '@tiffin/kit';
import { STAFF } from '@tiffin/store-access';
import { v5 as uuidFrom } from 'uuid';
import { z } from 'zod';
import { hasStoreRole, storeAskedFor, storeQuery } from '../access/access.ts';
import { catchUpStore, caughtUp, offerIfApproved } from './catch-up.ts';
import { changeTicket } from './change-ticket.ts';
import { problemFor } from './refusals.ts';
import { findTicket, loadTicket, ticketsBefore, unacknowledgedBefore } from './ticket-table.ts';
import { ticketView, viewOf } from './ticket-view.ts';
import {
  SHOWN_TO_STORE,
  accept,
  acknowledge,
  delay,
  finish,
  handOver,
  markNotCollected,
  reject,
  removeLines,
  start,
  type StoreDecision,
  type Ticket,
} from './ticket.ts';

const params = z.object({ orderId });

type TicketRequest = RouteRequest<z.infer<typeof params>>;

async function ticketFor(request: TicketRequest): Promise<Ticket> {
  const id = request.params.orderId;
  const ticket = await findTicket(request.db, id);
  if (!ticket || !(await hasStoreRole(request, ticket.storeId, 'staff'))) throw notFound(`ticket ${id}`);
  return ticket;
}

async function change(
  request: TicketRequest,
  verb: string,
  decide: (ticket: Ticket, now: Date) => StoreDecision,
): Promise<z.input<typeof ticketView>> {
  const { orderId: id, state } = await ticketFor(request);
  if (state === 'CREATE_PENDING') await offerIfApproved(request, id);
  await request.transact(id, async (tx) => {
    const ticket = await loadTicket(tx, id);
    const decision = decide(ticket, earliestNow());
    if (decision.refuse) throw problemFor(decision.refuse, verb, ticket);
    await changeTicket(tx, decision);
  });
  return viewOf(await loadTicket(request.db, id));
}

const storeAction = { method: 'POST', roles: STAFF, params, response: ticketView } as const;

const action = <Body>(
  verb: string,
  summary: string,
  decide: (ticket: Ticket, now: Date, body: Body) => StoreDecision,
  body?: z.ZodType<Body>,
): Route =>
  route({
    ...storeAction,
    path: `/api/tickets/:orderId/${verb}`,
    summary,
    body,
    handle: (request) => change(request, verb, (ticket, now) => decide(ticket, now, request.body)),
  });

const readyIn = z.object({ readyInMinutes: z.int().min(0).max(1440) });
const readyAtOf = (now: Date, { readyInMinutes }: z.infer<typeof readyIn>): Date =>
  new Date(now.getTime() + readyInMinutes * 60_000);

export const ticketRoutes = [
  route({
    method: 'GET',
    path: '/api/tickets',
    summary: "List a store's tickets, newest first",
    roles: STAFF,
    query: pageQuery(orderId).extend({
      ...storeQuery,
      state: ticketState.optional(),
      unacknowledged: z.literal('true').optional().describe('Only cancellations that nobody has acknowledged'),
    }),
    response: pageOf(ticketView),
    async handle(request) {
      const { state, unacknowledged, cursor = LAST_ORDER_ID, limit } = request.query;
      const states = SHOWN_TO_STORE.filter((shown) => !state || shown === state);
      const read = unacknowledged ? unacknowledgedBefore : ticketsBefore;
      const storeId = await storeAskedFor(request);
      if (!unacknowledged && states.includes('AWAITING_ACCEPTANCE')) await catchUpStore(request, storeId);
      const tickets = await read(request.db, storeId, states, cursor, limit + 1);
      return page(tickets.map(viewOf), limit, (ticket) => ticket.orderId);
    },
  }),
  route({
    method: 'GET',
    path: '/api/tickets/:orderId',
    summary: 'Read a ticket',
    roles: STAFF,
    params,
    response: ticketView,
    handle: async (request) => viewOf(await caughtUp(request, await ticketFor(request))),
  }),
  action(
    'accept',
    'Accept a ticket, which charges the card',
    (ticket, now, body) => accept(ticket, readyAtOf(now, body), now),
    readyIn,
  ),
  action('reject', 'Turn a ticket down, which cancels its order', reject),
  action(
    'delay',
    'Say when the food will now be ready, counted from now',
    (ticket, now, body) => delay(ticket, readyAtOf(now, body)),
    readyIn,
  ),
  route({
    ...storeAction,
    path: '/api/tickets/:orderId/remove-lines',
    summary:
      "Take items off an accepted ticket, and refund them at the store's cost. Taking the last cancels the order.",
    requiresIdempotencyKey: true,
    body: z.object({ lines: z.array(lineUnits).min(1).max(MAX_LINES) }),
    handle: (request) =>
      change(request, 'remove-lines', (ticket, now) => {
        const { lines } = request.body;
        const stray = lines.findIndex(({ lineId }) => !ticket.lines.some((it) => withLineId(it).lineId === lineId));
        if (stray >= 0) throw invalidField(`lines.${stray}.lineId`, 'names no line of the ticket');
        // The same request gets the same ID even from a restored database, and the order refunds each ID once.
        const id = uuidFrom(`removal/${ticket.orderId}/${request.idempotencyId}`, uuidFrom.URL);
        return removeLines(ticket, { id, lines }, now);
      }),
  }),
  action('start', 'Start cooking. The customer can no longer cancel, unless the order is late.', start),
  action('ready', 'Say that the food can be picked up', finish),
  action('hand-over', 'Give a pickup order to its customer, which ends it as delivered', handOver),
  action(
    'not-collected',
    'Stop waiting for the customer of a pickup order. An operator names the fault.',
    markNotCollected,
  ),
  action('acknowledge', 'Say that the kitchen has seen a cancellation', acknowledge),
];
