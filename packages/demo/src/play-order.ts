import type { DemoCallers } from './callers.ts';
import { DEMO_CONSUMER } from './demo-data.ts';
import { fillCheckout } from './fill-checkout.ts';
import { Play, type PlayedOrder, type Script } from './play.ts';
import { isForPickup, playStory, type Story } from './stories.ts';
import { unless } from './unless.ts';

/** The order took another turn, and the story no longer fits. A ticket that is left waiting counts as missed. */
async function breakOff(play: Play): Promise<PlayedOrder> {
  const order = await play.untilDecided();
  return order.stage === 'sent_to_store' ? play.cancel('operator') : order;
}

/** Gives the order as its story left it. */
export async function playOrder(callers: DemoCallers, story: Story, script: Script): Promise<PlayedOrder> {
  const { random, store } = script;
  const customer = await callers.as('customer', DEMO_CONSUMER);
  const wish = {
    consumerId: DEMO_CONSUMER,
    store,
    pickup: isForPickup(story) && store.pickup,
    severalLines: story === 'line_removed',
  };
  const { id } = await customer.post<PlayedOrder>('/api/orders', {
    ...(await fillCheckout(customer, wish, random)),
    paymentMethod: story === 'declined' ? 'pm_card_chargeDeclined' : 'pm_card_visa',
  });
  script.onStep('checkout');
  const play = new Play(callers, script, customer, id);
  const order = (await unless([409], playStory(play, story))) ?? (await breakOff(play));
  if (order.stage === 'canceled') await play.acknowledge();
  return order;
}
