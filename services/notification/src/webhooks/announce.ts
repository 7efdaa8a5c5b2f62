import type { CancelCause, OrderFacts, TicketState } from '@tiffin/contracts';
import { eventOf, type Tx } from '@tiffin/kit';
import { v5 as uuidFrom } from 'uuid';
import { deliverWebhook } from './deliver.ts';
import { insertDelivery } from './delivery-table.ts';
import { listenersOf } from './webhook-table.ts';

interface TicketNews {
  readonly orderId: string;
  readonly storeId: string;
  readonly state: TicketState;
  readonly version: number;
  readonly readyAt?: string;
  readonly cause?: CancelCause;
}

/** A new webhook gets no history, but the kitchen's clock may be this far behind. */
const SKEW_MS = 60_000;

/** Names each field, so that one which an event gains later stays inside. */
const bodyOf = (type: string, { orderId, storeId, state, version, readyAt, cause }: TicketNews, at: Date): string =>
  JSON.stringify({ type, timestamp: at, data: { orderId, storeId, state, version, readyAt, cause } });

/** A handler that sends the event to each of its store's webhooks. */
export const announce =
  (type: `ticket.${string}`) =>
  async (tx: Tx, news: TicketNews): Promise<void> => {
    for (const { id: webhookId, createdAt } of await listenersOf(tx, news.storeId)) {
      const event = eventOf(tx);
      if (event.at.getTime() < createdAt.getTime() - SKEW_MS) continue;
      // The same even if this database is restored and gets the event again.
      const id = uuidFrom(`${webhookId}/${event.id}`, uuidFrom.URL);
      await tx.lock(id);
      if (await insertDelivery(tx, { id, webhookId, type, orderId: news.orderId, body: bodyOf(type, news, event.at) }))
        deliverWebhook.request(tx, id, { id, webhookId });
    }
  };

/** The kitchen has no event for this. Only a ticket that is on offer can be revised, and it keeps its first version. */
export const announceRevision = (tx: Tx, { orderId, storeId }: OrderFacts): Promise<void> =>
  announce('ticket.revised')(tx, { orderId, storeId, state: 'AWAITING_ACCEPTANCE', version: 1 });
