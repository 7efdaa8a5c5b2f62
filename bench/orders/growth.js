// Whether the product slows down as its tables grow, or as it runs.
import { compare } from '../compare.js';
import { rounded, saturate } from '../measure.js';
import { addHistory } from './history.js';
import { withProduct } from './on-product.js';

async function figuresOf(engine, seconds) {
  const { perSecond, cpuMs, cpuMsByProcess } = await saturate(engine, seconds);
  // A shared machine's speed drifts. The database's share of the work does not, unless its statements get slower.
  return { perSecond, cpuMs, postgresPercent: rounded((100 * cpuMsByProcess.postgres) / cpuMs) };
}

const [WARM_UP_SECONDS, TURN_SECONDS, TURNS] = [10, 15, 3];

/** Runs `action` on a warm stack, and checks its orders afterwards. */
const onNewStack = (cdc, action) =>
  withProduct({ cdc }, async (engine, stack) => {
    await saturate(engine, cdc ? 3 * WARM_UP_SECONDS : WARM_UP_SECONDS);
    const figures = await action(engine, stack);
    await engine.verify();
    return figures;
  });

const withHistory = (cdc, orders, action) =>
  onNewStack(cdc, (engine, stack) => addHistory(stack, orders).then(() => action(engine)));

const turnOf = (engine) => figuresOf(engine, TURN_SECONDS);

export const measureGrowth = ({ cdc }) =>
  withHistory(cdc, 1_000_000, (large) =>
    withHistory(cdc, 100_000, (small) =>
      compare({ '100,000 stored': () => turnOf(small), '1,000,000 stored': () => turnOf(large) }, TURNS),
    ),
  );

/** A stack that has been under full load takes turns with stacks that have only warmed up, a new one for each turn. */
export const measureSag = ({ cdc, minutes }) =>
  onNewStack(cdc, async (loaded) => {
    for (let minute = 1; minute <= minutes; minute++)
      console.error(`minute ${minute}: ${JSON.stringify(await figuresOf(loaded, 60))}`);
    return compare({ loaded: () => turnOf(loaded), fresh: () => onNewStack(cdc, turnOf) }, TURNS);
  });
