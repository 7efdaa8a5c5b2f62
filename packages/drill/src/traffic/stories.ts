import type { SeededRandom } from '@tiffin/demo';
import { atCounter, byRider } from './checkout.ts';
import { disputed } from './dispute.ts';
import type { Harness } from './harness.ts';
import type { OrderDriver } from './order-driver.ts';
import { deliverAndSettle, RUSH_STORIES } from './rush-stories.ts';
import { anyBasket, onceApproved, placeOrder, type Story } from './story.ts';

const declined: Story = async (harness, random) => {
  const basket = { ...anyBasket(random), paymentMethod: 'pm_card_chargeDeclined' };
  await (await placeOrder(harness, basket, random, { valid: false })).isApproved();
};

const canceledAtCheckout: Story = async (harness, random) =>
  (await placeOrder(harness, anyBasket(random), random, { valid: false })).cancel();

async function reject(order: OrderDriver): Promise<void> {
  await order.kitchen('reject');
  await order.until(({ state }) => state === 'CANCELED');
}

async function waste(order: OrderDriver): Promise<void> {
  await order.accept();
  await order.kitchen('start');
  await order.cancelAs('operator');
  await order.endsAs({ stage: 'canceled', reason: 'canceled_by_operator', fault: await order.nameFault() });
}

/** Each with how often it is played, out of 100. Most are short, so that the load is on the sagas. */
const STORIES: Record<string, [share: number, Story]> = {
  approved: [36, onceApproved(() => Promise.resolve())],
  declined: [7, declined],
  revised: [7, onceApproved((order) => order.revise())],
  canceled_at_checkout: [5, canceledAtCheckout],
  canceled_before_accept: [5, onceApproved((order) => order.cancel())],
  canceled_after_accept: [4, onceApproved((order) => order.accept().then(() => order.cancel()))],
  rejected_by_store: [4, onceApproved(reject)],
  wasted: [2, onceApproved(waste)],
  delivered: [3, onceApproved(deliverAndSettle, byRider)],
  collected: [1, onceApproved(deliverAndSettle, atCounter)],
  refunded: [3, onceApproved(async (order) => order.refundAnyAmount(await order.deliver()))],
  refunded_by_line: [3, onceApproved(async (order) => order.refundAnyLine(await order.deliver()))],
  dispute_won: [1, disputed('win')],
  dispute_lost: [1, disputed('lose')],
  ...Object.fromEntries(
    Object.entries(RUSH_STORIES).map(([name, story]): [string, [number, Story]] => [name, [1, story]]),
  ),
};

export const SHARES = Object.fromEntries(Object.entries(STORIES).map(([name, [share]]) => [name, share]));

export async function playStory(harness: Harness, name: string, random: SeededRandom): Promise<void> {
  const story = STORIES[name]?.[1];
  if (!story) throw new Error(`There is no story ${name}.`);
  await story(harness, random);
  harness.accepted.stories.push(name);
}
