import {
  consumerEvents,
  deliveryEvents,
  orderEvents,
  orderFacts,
  paymentEvents,
  type OrderFacts,
} from '@tiffin/contracts';
import { ignore, subscribe, type Handler, type Tx } from '@tiffin/kit';
import { KNOWN_VALUES, withCard, withOrder, type Facts } from './orders/facts.ts';
import { KNOWN_KINDS } from './orders/position.ts';
import { eraseHoldReasons } from './orders/erasure.ts';
import { updateSettlement } from './orders/update-settlement.ts';

const recordOrder: Handler<OrderFacts> = (tx, order) =>
  updateSettlement(tx, order.orderId, (facts) => withOrder(facts, order));

/** For an event that also names a refund: those fields must not be stored with the order. */
const recordOrderOnly: Handler<OrderFacts> = (tx, event) => recordOrder(tx, orderFacts.parse(event));

const record = (tx: Tx, orderId: string, added: Facts): Promise<void> =>
  updateSettlement(tx, orderId, (facts) => ({ ...facts, ...added }));

export const subscriptions = [
  // No change may be ignored: a run pays an order only once its latest version is here.
  subscribe(
    orderEvents,
    {
      OrderPlaced: recordOrder,
      OrderApproved: recordOrder,
      OrderRejected: recordOrder,
      OrderRevisionRequested: recordOrder,
      OrderRevised: recordOrder,
      OrderRevisionRefused: recordOrder,
      OrderCancelRequested: recordOrder,
      OrderCanceled: recordOrder,
      OrderCancelRefused: recordOrder,
      OrderLinesRemoved: recordOrder,
      OrderDelivered: recordOrder,
      OrderUndelivered: recordOrder,
      OrderResolved: recordOrder,
      RefundRequested: recordOrder,
      RefundApproved: recordOrderOnly,
      RefundDenied: recordOrder,
      RefundSucceeded: recordOrderOnly,
      RefundFailed: recordOrder,
      RefundAdopted: recordOrder,
      DisputeOpened: recordOrder,
      DisputeClosed: recordOrder,
      OrderRepublished: recordOrder,
      ...ignore('these do not change the order', 'OrderCreated', 'OrderAbortRequested', 'OrderCreationFailed'),
    },
    { ...KNOWN_VALUES, 'price.kind': KNOWN_KINDS },
  ),
  subscribe(
    paymentEvents,
    {
      PaymentCaptured: (tx, { orderId, amount }) =>
        record(tx, orderId, { captured: true, capturedAmount: amount, captureFailed: undefined }),
      CaptureFailed: (tx, { orderId }) => record(tx, orderId, { captureFailed: true }),
      async PaymentChanged(tx, payment) {
        if (payment.captured > 0) await updateSettlement(tx, payment.orderId, (facts) => withCard(facts, payment));
      },
      ...ignore(
        'a hold is no money yet',
        'CardActionRequired',
        'CardAuthorized',
        'CardDeclined',
        'AuthorizationAborted',
      ),
      ...ignore("the order's own events follow", 'PaymentLost', 'CardRefundFound', 'CardRefunded', 'CardRefundFailed'),
      ...ignore('the order says whether it is disputed', 'CardDisputeChanged'),
    },
    ignore('the amounts say what has moved', 'state'),
  ),
  subscribe(
    deliveryEvents,
    {
      DeliveryPickedUp: (tx, { orderId, riderId }) => record(tx, orderId, { riderId }),
      RiderRelieved: (tx, { orderId, riderId, relieved }) => record(tx, orderId, { riderId, relieved }),
      ...ignore('a rider earns the fee at pickup', 'DeliveryWaiting', 'RiderAssigned', 'DeliveryCanceled'),
      ...ignore('the order decides how the delivery counts', 'DeliveryCompleted', 'DeliveryFailed'),
    },
    ignore("the event's type says what happened", 'state'),
  ),
  subscribe(consumerEvents, {
    ConsumerErased: eraseHoldReasons,
    ...ignore('the order has the points', 'ConsumerVerified', 'ConsumerRefused', 'PointsReturned'),
  }),
];
