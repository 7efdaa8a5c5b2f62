import { findStack, type StackOptions } from '@tiffin/client';
import { errorMessage, table } from '@tiffin/system';
import { atRate } from './at-rate.ts';
import { DemoCallers } from './callers.ts';
import { seedDemoData } from './demo-data.ts';
import { type OpenStore, readOpenStores } from './open-stores.ts';
import { playPayoutRun } from './payout-run.ts';
import { playOrder } from './play-order.ts';
import type { PlayedOrder, Script } from './play.ts';
import { sagaHistoryText } from './saga-history.ts';
import { deal, SeededRandom } from './seeded-random.ts';
import { STORIES } from './stories.ts';

export interface DemoOptions extends StackOptions {
  rate?: number;
  orders?: number;
  seed: number;
}

function scriptFor(stores: OpenStore[], seed: number, index: number, steps: string[]): Script {
  const random = new SeededRandom(seed, index);
  return { random, store: random.pick(stores), onStep: (step) => steps.push(step) };
}

async function showTwoOrders(callers: DemoCallers, stores: OpenStore[], { seed }: DemoOptions): Promise<void> {
  const titles = { delivered: 'An order that is approved', declined: 'An order whose card is declined' } as const;
  for (const [index, story] of (['delivered', 'declined'] as const).entries()) {
    const steps: string[] = [];
    const order = await playOrder(callers, story, scriptFor(stores, seed, index, steps));
    console.log(`${titles[story]}: ${order.id}\n${await sagaHistoryText(await callers.operator, order.id)}`);
    console.log(`  ${steps.join(' > ')}: ${order.state}, ${order.reason ?? order.stage}\n`);
    if (order.stage === 'delivered')
      console.log(
        `A payout run pays its store and its rider:\n${await playPayoutRun(await callers.operator, order.id)}\n`,
      );
  }
  console.log('For steady traffic: tiffin demo --rate 5');
}

/** The steps that an order's end does not show. */
const TURNS: Record<string, string> = {
  decline: 'declined by a rider',
  assign: 'taken over by another rider',
  delay: 'delayed',
  'remove-lines': 'items removed',
};

function endingOf({ stage, fulfilment, reason, refunds, undelivered }: PlayedOrder, steps: string[]): string {
  const why = undelivered?.resolution ? `${undelivered.reason}, the ${undelivered.resolution.fault}'s fault` : reason;
  const turns = steps.map((step) => TURNS[step]);
  return [stage, fulfilment === 'pickup' && 'pickup', why, ...turns, refunds.length > 0 && 'refunded']
    .filter(Boolean)
    .join(', ');
}

async function playTraffic(callers: DemoCallers, stores: OpenStore[], options: DemoOptions): Promise<void> {
  const { rate = 5, orders, seed } = options;
  const stopping = new AbortController();
  process.once('SIGINT', () => stopping.abort());
  const endings = new Map<string, number>();
  let [played, failed] = [0, 0];
  const count = orders ?? Math.ceil(rate * 60);
  console.error(`Playing ${count} orders, ${rate} a second. Ctrl-C starts no more.`);
  const progress = setInterval(() => console.error(`${played} of ${count} have ended`), 5000);

  await atRate({ perSecond: rate, count, signal: stopping.signal }, async (index) => {
    try {
      const steps: string[] = [];
      const order = await playOrder(callers, deal(STORIES, seed, index), scriptFor(stores, seed, index, steps));
      const ending = endingOf(order, steps);
      endings.set(ending, (endings.get(ending) ?? 0) + 1);
    } catch (error) {
      if (failed++ < 10) console.error(errorMessage(error));
    }
    played++;
  });
  clearInterval(progress);
  console.log(table([['ENDING', 'ORDERS'], ...[...endings].sort((a, b) => b[1] - a[1])]));
  if (failed > 0) throw new Error(`${failed} of ${played} orders could not be played to their end.`);
}

export async function demo(options: DemoOptions): Promise<void> {
  const callers = new DemoCallers(findStack(options));
  await seedDemoData(await callers.operator);
  const stores = await readOpenStores(await callers.operator);
  try {
    await (options.rate || options.orders ? playTraffic : showTwoOrders)(callers, stores, options);
  } finally {
    await callers.takeRidersOffline();
  }
}
