import { randomUUID } from 'node:crypto';
import type { SeededRandom } from '@tiffin/demo';
import { TWO_PHASE_FROM } from '../stack/drill-stack.ts';
import { payByBank } from './bank.ts';
import { checkOut, plainBasket } from './checkout.ts';
import type { Harness } from './harness.ts';
import { REGULARS, RIDERS } from './market.ts';
import { OrderDriver } from './order-driver.ts';

interface Stateful {
  state: string;
}

async function credit(
  { callers, accepted }: Harness,
  storeId: string,
  consumerId: string,
  amount: number,
): Promise<void> {
  const key = randomUUID();
  const body = { storeId, consumerId, amount, reason: key };
  const { id } = await callers.operator.post<{ id: string }>('/api/settlement/credits', body, key);
  accepted.credits.push(id);
  await callers.until<Stateful>(`/api/settlement/credits/${id}`, ({ state }) => state !== 'PENDING', 1000);
}

async function giveBonus({ callers, accepted }: Harness, riderId: string, amount: number): Promise<void> {
  const key = randomUUID();
  const legs = [
    { account: 'miscellaneous', amount },
    { account: 'riders', ownerId: riderId, amount: -amount },
  ];
  const book = (): Promise<unknown> => callers.operator.post('/api/settlement/entries', { reason: key, legs }, key);
  await Promise.all([book(), book()]);
  accepted.entries.push(key);
}

/** Delivers an order, so that its store is owed something. Gives the store. */
async function earnBalance(harness: Harness, random: SeededRandom): Promise<string> {
  const placed = await checkOut(harness.callers, harness.accepted, plainBasket(random));
  const order = new OrderDriver(harness, placed, random);
  if (await order.isApproved()) {
    await order.deliver();
    const path = `/api/settlement/orders/${placed.order.id}`;
    await harness.callers.until<Stateful>(path, ({ state }) => state === 'READY' || state === 'COMPLETED', 1000);
  }
  return placed.basket.storeId;
}

export async function runPayouts({ callers, accepted }: Harness): Promise<void> {
  const { id } = await callers.operator.post<{ id: string }>('/api/settlement/runs');
  accepted.runs.push(id);
  await callers.until<Stateful>(`/api/settlement/runs/${id}`, ({ state }) => state === 'DONE', 1000);
}

export async function reconcile({ callers }: Harness): Promise<void> {
  const path = '/api/settlement/reconciliation';
  await callers.operator.post(path);
  await callers.until<{ running: boolean }>(path, ({ running }) => !running, 400);
}

/** A credit by saga, one by two-phase commit and a manual entry. Then a payout run, of whose file the bank refuses a fifth. */
export async function playSettlementRound(harness: Harness, random: SeededRandom): Promise<void> {
  const storeId = await earnBalance(harness, random);
  const amounts = [TWO_PHASE_FROM / 2, TWO_PHASE_FROM];
  await Promise.all([
    ...amounts.map((amount) => credit(harness, storeId, random.pick(REGULARS), amount)),
    giveBonus(harness, random.pick(RIDERS), 1 + random.below(2000)),
  ]);
  await runPayouts(harness);
  await payByBank(harness, () => random.below(5) === 0);
}
