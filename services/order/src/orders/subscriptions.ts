import { deliveryEvents, kitchenEvents, kitchenSteps, paymentEvents, paymentSteps } from '@tiffin/contracts';
import { ignore, subscribe, type Handler, type Tx } from '@tiffin/kit';
import { copyMenu, copyStore } from '../menus/menu-copy.ts';
import { adoptRefund, settleRefund } from '../refunds/refund.ts';
import { hearSteps } from '../sagas/hear-steps.ts';
import { changeOrder } from './change-order.ts';
import { loadOrder } from './order-table.ts';
import { noteProgress, type CancelRequest, type Decision, type Order, type Progress } from './order.ts';
import { cancelIfRefunded, cancelUnpaid, requestCancel } from './transitions.ts';

async function update(tx: Tx, orderId: string, decide: (order: Order) => Decision<string>): Promise<void> {
  const order = await loadOrder(tx, orderId);
  const decision = decide(order);
  if (decision.refuse === undefined) await changeOrder(tx, order, decision);
}

export const cancelUnlessTooLate = (tx: Tx, orderId: string, request: CancelRequest): Promise<void> =>
  update(tx, orderId, (order) => requestCancel(order, request));

const reached =
  (progress: Progress): Handler<{ orderId: string }> =>
  (tx, { orderId }) =>
    update(tx, orderId, (order) => noteProgress(order, progress));

const paymentLost: Handler<{ orderId: string }> = (tx, { orderId }) => update(tx, orderId, cancelUnpaid);

export const subscriptions = [
  subscribe(kitchenEvents, {
    ...hearSteps(kitchenSteps),
    StoreChanged: copyStore,
    MenuChanged: copyMenu,
    TicketAccepted: reached('accepted'),
    TicketStarted: reached('cooking'),
    TicketReady: reached('ready'),
    async TicketCanceled(tx, { orderId, cause }) {
      if (cause !== 'order_canceled') await cancelUnlessTooLate(tx, orderId, { by: 'store', reason: cause });
    },
    ...ignore("the saga has the kitchen's reply", 'TicketOffered'),
  }),
  subscribe(deliveryEvents, {
    DeliveryPickedUp: reached('on_the_way'),
    DeliveryCompleted: (tx, { orderId, at }) =>
      update(tx, orderId, (order) => noteProgress(order, 'delivered', new Date(at))),
    ...ignore("the customer's stage does not change", 'DeliveryWaiting', 'RiderAssigned', 'DeliveryCanceled'),
  }),
  subscribe(paymentEvents, {
    ...hearSteps(paymentSteps),
    CardActionRequired: (tx, { orderId, revision }) =>
      update(tx, orderId, (order) => ({ order: { ...order, cardActionFor: revision } })),
    PaymentLost: paymentLost,
    CaptureFailed: paymentLost,
    async CardRefundFound(tx, found) {
      await update(tx, found.orderId, (order) => adoptRefund(order, found));
      await update(tx, found.orderId, cancelIfRefunded);
    },
    CardRefunded: (tx, outcome) => update(tx, outcome.orderId, (order) => settleRefund(order, outcome, 'SUCCEEDED')),
    CardRefundFailed: (tx, outcome) => update(tx, outcome.orderId, (order) => settleRefund(order, outcome, 'FAILED')),
    ...ignore("the sagas have payment's replies", 'PaymentChanged'),
    ...ignore("the customer's stage does not change", 'PaymentCaptured'),
  }),
];
