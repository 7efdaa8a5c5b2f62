import { PRICE_COMPONENTS, lineTotal, moneyText, totalsOf, type OrderBill, type PriceKind } from '@tiffin/contracts';
import type { Letter } from './letter.ts';
import type { OrderNews, PayoutNews } from './news.ts';

interface Installation {
  readonly currency: string;
  readonly timeZone: string;
}

/** A reason that is not here goes unsaid. */
const WHY_CANCELED = new Map([
  ['accept_timeout', 'The store did not accept it in time.'],
  ['canceled_by_customer', 'You canceled it.'],
  ['canceled_by_operator', 'Support canceled it.'],
  ['canceled_by_store', 'The store canceled it.'],
  ['payment_lost', 'The hold on the card was gone before the store accepted.'],
  ['store_rejected', 'The store turned it down.'],
  ['undelivered', 'It did not reach you.'],
]);

/** The food has no row of its own, since the lines are listed. */
const ROWS: Record<Exclude<PriceKind, 'food'>, string> = {
  delivery_fee: 'Delivery',
  store_discount: 'Coupon',
  platform_discount: 'Coupon',
  points: 'Points',
  tip: 'Tip',
};

function receipt({ lines, price, taxes, refunds }: OrderBill, money: (amount: number) => string): Letter['blocks'] {
  const extras = new Map<string, number>();
  for (const { kind, amount } of price) {
    if (kind === 'food') continue;
    const signed = PRICE_COMPONENTS[kind].paidBy === 'customer' ? amount : -amount;
    extras.set(ROWS[kind], (extras.get(ROWS[kind]) ?? 0) + signed);
  }
  const items = lines.map(({ options = [], ...line }): [string, number] => [
    `${line.quantity} x ${[line, ...options].map(({ name }) => name).join(', ')}`,
    lineTotal(line),
  ]);
  const granted = refunds.filter(({ state }) => state === 'APPROVED' || state === 'SUCCEEDED');
  const rows: [string, number][] = [
    ...items,
    ...extras,
    ['Total', totalsOf(price).total],
    ...granted.map(({ amount }): [string, number] => ['Refund', -amount]),
  ];
  return [
    rows.map(([label, amount]) => [label, money(amount)] as const),
    ...taxes.map(({ taxBp, amount, tax }) => `Includes ${money(tax)} tax at ${taxBp / 100}%, in ${money(amount)}.`),
  ];
}

export function orderLetter(
  news: OrderNews,
  bill: OrderBill,
  store: string,
  { currency, timeZone }: Installation,
): Letter {
  const money = (amount: number): string => moneyText(amount, currency);
  const time = (at: string): string =>
    new Date(at).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short', timeZone });
  // The code that the web app shows.
  const order = `order ${news.orderId.slice(-6)}`;
  const isPickup = bill.fulfilment === 'pickup';
  switch (news.kind) {
    case 'acceptance':
      return {
        subject: `${store} has accepted your ${order}`,
        blocks: [
          `${store} has accepted your ${order}, for ${money(totalsOf(bill.price).total)}.`,
          `It should be ready for ${isPickup ? 'you to collect' : 'the rider'} on ${time(news.readyAt)}.`,
        ],
      };
    case 'cancellation':
      return {
        subject: `Your ${order} from ${store} is canceled`,
        blocks: [
          `Your ${order} from ${store} is canceled. ${WHY_CANCELED.get(news.reason ?? '') ?? ''}`.trim(),
          'Whatever was held on your card or charged to it goes back, as do any points that you spent.',
        ],
      };
    case 'refund': {
      const parts = [
        ...(news.card > 0 ? [['To your card', money(news.card)] as const] : []),
        ...(news.points > 0 ? [['As points', money(news.points)] as const] : []),
      ];
      return {
        subject: `A refund for your ${order} from ${store}`,
        blocks: [`${money(news.card + news.points)} of your ${order} from ${store} has been refunded.`, parts],
      };
    }
    case 'receipt':
      return {
        subject: `Your receipt for ${order} from ${store}`,
        blocks: [
          `Your ${order} from ${store} was ${isPickup ? 'collected' : 'delivered'} on ${time(news.at)}.`,
          ...receipt(bill, money),
        ],
      };
  }
}

export function payoutLetter(news: PayoutNews, store: string, { currency }: Installation): Letter {
  const payout = `payout of ${moneyText(news.amount, currency)} to ${store}`;
  const [subject, detail] = {
    PAID: [`A ${payout} has been sent`, "The store's statement shows what it is for."],
    FAILED: [`A ${payout} has failed`, "The money stays in the store's balance. Check the store's payout account."],
    REVERSED: [`A ${payout} has been reversed`, `${moneyText(news.reversed, currency)} of it has been taken back.`],
  }[news.state] as [string, string];
  return { subject, blocks: [`${subject}. ${detail}`, `Its reference is ${news.payoutId}.`] };
}
