import { BrokenPromise } from '../record.ts';
import { payByBank } from './bank.ts';
import type { Harness } from './harness.ts';
import { STORES } from './market.ts';
import { runPayouts } from './settlement-round.ts';

/** A run leaves out an order whose events are on their way, so one may not be enough. */
const MOST_RUNS = 5;

async function stillOwed({ callers: { operator } }: Harness): Promise<string[]> {
  const [riders, stores] = await Promise.all([
    operator.get<{ items: { riderId: string; owed: number }[] }>('/api/settlement/riders?limit=500'),
    Promise.all(STORES.map((id) => operator.get<{ id: string; balance: number }>(`/api/settlement/stores/${id}`))),
  ]);
  return [
    ...stores.filter(({ balance }) => balance > 0).map(({ id }) => id),
    ...riders.items.filter(({ owed }) => owed > 0).map(({ riderId }) => riderId),
  ];
}

/** Once every story has ended, nothing is held, so runs must leave no store or rider owed anything. */
export async function payEveryone(harness: Harness): Promise<void> {
  for (let runs = 1; ; runs++) {
    await runPayouts(harness);
    await payByBank(harness);
    const owed = await stillOwed(harness);
    if (owed.length === 0) return;
    if (runs === MOST_RUNS)
      throw new BrokenPromise(`After ${runs} last runs, these are still owed: ${owed.join(', ')}.`);
  }
}
