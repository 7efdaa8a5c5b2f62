import { randomUUID } from 'node:crypto';
import type { SeededRandom } from '@tiffin/demo';
import { BrokenPromise } from '../record.ts';
import { approvedOrder } from './approved-order.ts';
import { refusedWith } from './callers.ts';
import { checkOut, plainBasket } from './checkout.ts';
import type { Harness } from './harness.ts';
import { openStore, setTerms } from './market.ts';
import { OrderDriver } from './order-driver.ts';
import type { Story } from './story.ts';

async function miss(harness: Harness, order: OrderDriver): Promise<void> {
  await harness.expireTicket(order.id);
  await order.until(({ state }) => state === 'CANCELED');
  await order.endsAs({ stage: 'canceled', reason: 'accept_timeout' });
}

async function requireClosedReason({ callers }: Harness, storeId: string, wanted: string | null): Promise<void> {
  const { open, closedReason } = await callers
    .as('store', storeId)
    .get<{ open: boolean; closedReason: string | null }>(`/api/stores/${storeId}`);
  if (open !== (wanted === null) || closedReason !== wanted)
    throw new BrokenPromise(`${storeId} has open ${open} and the closedReason ${closedReason}, and not ${wanted}.`);
}

/** The checkout refuses it or, if the news has not come that far, the kitchen does. */
async function requireTurnedAway(harness: Harness, storeId: string, random: SeededRandom): Promise<void> {
  const basket = { ...plainBasket(random), storeId };
  const placed = await checkOut(harness.callers, harness.accepted, basket).catch(refusedWith('store_closed'));
  if (!placed) return;
  placed.order.valid = false;
  if (await new OrderDriver(harness, placed, random).isApproved())
    throw new BrokenPromise(`${storeId} is closed, and took the order ${placed.order.id}.`);
}

/** A store of its own misses two tickets and stays open, misses a third and is closed, and opens again. */
export const missTickets: Story = async (harness, random) => {
  const { callers } = harness;
  const storeId = `store-${randomUUID().slice(0, 8)}`;
  await openStore(callers.operator, storeId);
  await setTerms(callers.operator, storeId);
  const order = (): Promise<OrderDriver> => approvedOrder(harness, random, { storeId });
  const [first, second, third] = await Promise.all([order(), order(), order()]);

  await Promise.all([miss(harness, first), miss(harness, second)]);
  await requireClosedReason(harness, storeId, null);
  await miss(harness, third);
  await requireClosedReason(harness, storeId, 'missed_tickets');
  await requireTurnedAway(harness, storeId, random);

  await openStore(callers.as('store', storeId), storeId);
  await requireClosedReason(harness, storeId, null);
  await order();
};
