import { randomUUID } from 'node:crypto';
import { NET, openShop } from '../shop.ts';
import { FIRST_RUN, LAST_RUN, MESSAGES_STOPPED, PROCESSOR_SILENT, UPGRADED } from '../timeline.ts';
import { endsWith } from './orders.ts';

/** What the store earns from the order of `paidInPoints`. */
export const SALE = 18_504;

/** A delivered order of 20,000, with no fee and 6.8% commission, for which the customer spent all their points. */
export async function paidInPoints(tiffin, { points = 19_000, ...changes } = {}) {
  const banquet = await openShop(tiffin, { price: points * 50 });
  await banquet.order('delivered');
  await banquet.has({ points });
  const shop = await openShop(tiffin, { deliveryFee: 0, commissionBp: 680, customer: banquet.customer });
  const id = await shop.order('delivered', { points, ...changes });
  await shop.has({ points: 200 });
  return { shop, id };
}

export async function replayDeadLetter(tiffin, service, key) {
  const { id } = await tiffin.deadLetter(service, key);
  await tiffin.operator.post(`/dead-letters/${service}/${id}/replay`);
}

/** The release pays the order out, and approves 900 at `moment`. `stall` keeps that from ending, and `resume` lets it. */
const approved = ({ moment, paymentMethod = 'pm_card_visa', before, stall, resume }) =>
  async function* (tiffin) {
    const { shop, id } = await paidInPoints(tiffin, { paymentMethod });
    await before?.(tiffin, id);
    yield moment;
    const refundId = await shop.askRefund(id, 900);
    await shop.grant(id, refundId);
    await stall?.(tiffin, id, shop);
    await shop.refundIs(id, refundId, { state: 'APPROVED' });
    yield UPGRADED;
    await resume?.(tiffin, id);
    await shop.refundIs(id, refundId, { state: 'SUCCEEDED' });
    yield* endsWith(shop, { refunds: [900], lines: [SALE, -833], transfers: [SALE], balance: -833, points: 191 });
  };

const cannotSay = (service, event) => (tiffin, id) =>
  tiffin.breakWrites(service, 'kit.outbox', `key = '${id}' and payload like '%${event}%'`);

export const refundStories = {
  async *"an open refund on an order paid in points is decided by today's rule"(tiffin) {
    const [{ shop, id }, key] = [await paidInPoints(tiffin), randomUUID()];
    const refundId = await shop.askRefund(id, 900, key);
    yield UPGRADED;
    await shop.settles(id, { state: 'HOLD', holdReason: 'refund_pending' });
    await shop.refundIs(id, refundId, { state: 'REQUESTED' });
    expect(await shop.askRefund(id, 900, key)).toBe(refundId);
    await shop.grant(id, refundId);
    await shop.refundIs(id, refundId, { state: 'SUCCEEDED', card: 900, points: 0, share: 900 });
    await shop.refund(id, 3000, { card: 100, points: 2900, share: 3000 });
    await shop.has({ lines: [SALE, -833, -2775] });
    yield* endsWith(shop, { refunds: [900, 100], transfers: [14_896], balance: 0, points: 3061 });
  },

  'an approved refund whose message was on its way is made once': approved({ moment: MESSAGES_STOPPED }),

  'an approved refund that was not yet sent is made once': approved({
    moment: PROCESSOR_SILENT,
    stall: (tiffin, id) => tiffin.isCalling('payment', id),
  }),

  'an approved refund that was made, and not recorded, is not made again': approved({
    moment: LAST_RUN,
    before: cannotSay('payment', 'CardRefunded'),
    stall: (_tiffin, _id, shop) => shop.has({ refunds: [900] }),
  }),

  'an approved refund that was pending at the card processor succeeds': approved({
    moment: LAST_RUN,
    paymentMethod: 'pm_card_pendingRefund',
    stall: (_tiffin, _id, shop) => shop.has({ refunds: [900] }),
  }),

  'an approved refund whose success was a dead letter succeeds on replay': approved({
    moment: LAST_RUN,
    before: cannotSay('order', 'RefundSucceeded'),
    stall: (tiffin, id) => tiffin.deadLetter('order', id),
    resume: (tiffin, id) => replayDeadLetter(tiffin, 'order', id),
  }),

  async *'an order paid wholly in points can be refunded'(tiffin) {
    const { shop, id } = await paidInPoints(tiffin, { points: 20_000, paymentMethod: undefined });
    yield UPGRADED;
    await shop.refund(id, undefined, { amount: 20_000, card: 0, points: 20_000, share: 20_000 });
    yield* endsWith(shop, { refunds: [], lines: [SALE, -SALE], transfers: [SALE], balance: -SALE, points: 20_000 });
  },

  async *"refunds before and after the upgrade cancel the store's net exactly"(tiffin) {
    const shop = await openShop(tiffin);
    const id = await shop.order('delivered');
    yield FIRST_RUN;
    await shop.refund(id, 7000);
    await shop.has({ lines: [NET, -5565] });
    yield UPGRADED;
    await shop.refund(id, 7000, { share: 6087 });
    await shop.refund(id, 9000, { share: 7826 });
    const lines = [NET, -5565, -5564, -7155];
    yield* endsWith(shop, { refunds: [7000, 7000, 9000], lines, transfers: [NET], balance: -NET, points: 0 });
  },
};
