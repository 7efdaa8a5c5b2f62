// The events that call for a mail.
import {
  storeKey,
  type OrderFacts,
  type kitchenEvents,
  type orderEvents,
  type settlementEvents,
} from '@tiffin/contracts';
import { earliestNow, eventOf, type DataOf, type Handler, type Tx } from '@tiffin/kit';
import ms from 'ms';
import { noteOccasion } from './mail-table.ts';
import { mailer } from './mailer.ts';
import { occasionOf, type News } from './news.ts';
import { sendMail } from './send-mail.ts';

const STALE_MS = ms('7d');

async function mailOnce(tx: Tx, news: News): Promise<void> {
  const { at } = eventOf(tx);
  if (!mailer(tx) || at.getTime() < earliestNow().getTime() - STALE_MS) return;
  const key = news.kind === 'payout' ? storeKey(news.storeId) : news.orderId;
  if (await noteOccasion(tx, occasionOf(news), at)) sendMail.request(tx, key, news);
}

export const mailAcceptance: Handler<DataOf<typeof kitchenEvents.TicketAccepted>> = (tx, { orderId, readyAt }) =>
  mailOnce(tx, { kind: 'acceptance', orderId, readyAt });

export const mailCancellation: Handler<OrderFacts> = (tx, { orderId, reason }) =>
  mailOnce(tx, { kind: 'cancellation', orderId, reason });

export const mailReceipt: Handler<OrderFacts> = (tx, { orderId, deliveredAt }) =>
  mailOnce(tx, { kind: 'receipt', orderId, at: deliveredAt ?? tx.now.toISOString() });

export const mailRefund: Handler<DataOf<typeof orderEvents.RefundSucceeded>> = async (tx, order) => {
  const refund = order.refunds.find(({ id }) => id === order.refundId);
  // The cardholder hears of a dispute from their bank.
  if (!refund || refund.dispute) return;
  const { id: refundId, card = refund.amount, points = 0 } = refund;
  if (card + points > 0) await mailOnce(tx, { kind: 'refund', orderId: order.orderId, refundId, card, points });
};

export const mailPayout: Handler<DataOf<typeof settlementEvents.PayoutChanged>> = async (tx, payout) => {
  const { payoutId, storeId, state, amount, reversed } = payout;
  if (state !== 'PENDING') await mailOnce(tx, { kind: 'payout', payoutId, storeId, state, amount, reversed });
};
