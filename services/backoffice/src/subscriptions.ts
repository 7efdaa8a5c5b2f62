import {
  deliveryEvents,
  kitchenEvents,
  kitchenSteps,
  orderChanges,
  orderEvents,
  orderSteps,
  paymentEvents,
  paymentSteps,
  settlementEvents,
} from '@tiffin/contracts';
import { each, ignore, subscribe, typesOf } from '@tiffin/kit';
import {
  storeDelivery,
  storeOrder,
  storePayment,
  storePayout,
  storeSettlement,
  storeStore,
  storeTicket,
} from './projections.ts';

const NO_NEW_STATE = 'it changes no state that the list shows';

// Every one of these carries the whole new state, so the read model shows it without knowing why it changed.
export const subscriptions = [
  subscribe(orderEvents, {
    ...each(storeOrder, ...typesOf(orderChanges)),
    ...ignore(NO_NEW_STATE, ...typesOf(orderSteps)),
  }),
  subscribe(kitchenEvents, {
    StoreChanged: storeStore,
    ...each(storeTicket, 'TicketOffered', 'TicketAccepted', 'TicketStarted', 'TicketReady', 'TicketCanceled'),
    ...ignore(NO_NEW_STATE, 'MenuChanged', ...typesOf(kitchenSteps)),
  }),
  subscribe(paymentEvents, {
    PaymentChanged: storePayment,
    ...ignore('PaymentChanged has the state', 'PaymentCaptured', 'CaptureFailed', 'CardRefunded', 'CardRefundFailed'),
    ...ignore(NO_NEW_STATE, 'CardActionRequired', ...typesOf(paymentSteps)),
  }),
  subscribe(deliveryEvents, each(storeDelivery, ...typesOf(deliveryEvents))),
  subscribe(settlementEvents, { SettlementChanged: storeSettlement, PayoutChanged: storePayout }),
];
