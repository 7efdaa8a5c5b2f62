import { MAX_LINES, MAX_QUANTITY, id } from '@tiffin/contracts';
import { Problem, newSagaId, route, startSaga, type Tx } from '@tiffin/kit';
import { z } from 'zod';
import { expectedTotal, lineExtras, paymentMethod } from '../checkout/checkout.ts';
import { withOffer, type OfferSource } from '../menus/with-offer.ts';
import { changeOrder } from '../orders/change-order.ts';
import { loadOrder, saveLineNotes } from '../orders/order-table.ts';
import { orderView, viewOf } from '../orders/order-view.ts';
import type { Order } from '../orders/order.ts';
import { orderFor, orderParams } from '../orders/read-orders.ts';
import { beginRevision, type ReviseRefusal } from '../orders/transitions.ts';
import { checkLines } from '../pricing/check-lines.ts';
import { minimumCharge } from '../pricing/minimums.ts';
import { refuseIfAny, requireTotal } from '../pricing/problems.ts';
import { reviseOrder } from '../sagas/revise-order.ts';
import { increases, shortages } from '../stock/demand.ts';
import { availableOf, demandOn, limitedItems, reserveStock, stock } from '../stock/stock-table.ts';
import { changesTo, quoteRevision } from './quote-revision.ts';

const PROBLEMS: Record<ReviseRefusal, ConstructorParameters<typeof Problem>> = {
  order_busy: [409, 'order_busy', 'The order is being placed, revised or cancelled.', { retryAfterSeconds: 1 }],
  order_ended: [409, 'order_ended', 'The order has been rejected or cancelled.'],
  already_accepted: [409, 'already_accepted', 'The store has accepted the order, so it can no longer be revised.'],
};

const lineChange = z
  .object({
    lineId: z.guid().toLowerCase().optional(),
    itemId: id
      .optional()
      .describe('Names the one line with this item, and these options and note if given, or adds one'),
    quantity: z.int().min(0).max(MAX_QUANTITY),
    ...lineExtras,
  })
  .refine((it) => it.lineId ?? it.itemId, { path: ['itemId'], message: 'is required, unless there is a lineId' });

const revisionSchema = z.object({
  lines: z
    .array(lineChange)
    .min(1)
    .max(MAX_LINES)
    .describe("Only those that change. A quantity of 0 removes the line. Added units cost today's price."),
  expectedTotal,
  paymentMethod: paymentMethod
    .optional()
    .describe('For the whole new total. Needed if the card was not saved: `payment_method_required` otherwise.'),
  saveCard: z.boolean().optional().describe('Whether the customer agrees to have that card kept. Default: false'),
});

/** The saga's first step. It reserves what the revision adds; what it removes comes back only at the end. */
async function revise(tx: Tx, order: Order, asked: z.infer<typeof revisionSchema>, offers: OfferSource): Promise<void> {
  const sagaId = newSagaId();
  const decision = beginRevision(order, sagaId);
  if (decision.refuse) throw new Problem(...PROBLEMS[decision.refuse]);

  const { id: orderId, storeId, consumerId, revision } = decision.state;
  const changes = changesTo(order.lines, asked.lines);
  const offer = await offers.read(
    tx,
    storeId,
    changes.added.map(({ itemId }) => itemId),
  );
  const { quoted, problems, conflictsWithOffer } = quoteRevision(order, changes, offer, minimumCharge(tx));
  const { lines, price, total } = quoted;
  if (conflictsWithOffer) offers.confirm();
  checkLines(lines);
  refuseIfAny(problems);
  requireTotal(quoted, asked.expectedTotal);

  const more = increases(order.lines, lines).map((it) => ({ ...it, field: 'lines' }));
  const limited = await limitedItems(tx, storeId, more);
  await tx.lock(...limited.map(stock.key));
  refuseIfAny(shortages(more, await availableOf(tx, storeId, limited), offer));
  await reserveStock(tx, orderId, demandOn(limited, storeId, more));
  // Those of the present lines stay, in case the revision is refused.
  await saveLineNotes(tx, orderId, [...order.lines, ...lines]);
  await changeOrder(tx, order, decision);
  const card = asked.paymentMethod ? { paymentMethod: asked.paymentMethod, saveCard: asked.saveCard ?? false } : {};
  const data = { orderId, consumerId, revision, lines, price, total, ...card };
  await startSaga(tx, reviseOrder, { id: sagaId, key: orderId, data });
}

export const reviseRoute = route({
  method: 'POST',
  path: '/api/orders/:id/revise',
  summary: 'Change some lines of an order, until the store accepts it',
  roles: ['customer'],
  params: orderParams,
  body: revisionSchema,
  status: 202,
  response: orderView,
  async handle(request) {
    const { caller, db, params, body, transact } = request;
    await withOffer(request, (offers) =>
      transact(params.id, async (tx) => revise(tx, await orderFor(tx, caller, params.id), body, offers)),
    );
    return viewOf(await loadOrder(db, params.id), request);
  },
});
