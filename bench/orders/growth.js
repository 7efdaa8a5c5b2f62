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

const withHistory = (cdc, orders, action) =>
  withProduct({ cdc }, async (engine, stack) => {
    await saturate(engine, 10);
    await addHistory(stack, orders);
    const figures = await action(engine);
    await engine.verify();
    return figures;
  });

/** Two stacks take turns, and then the larger one runs on. */
export function measureGrowth({ cdc, minutes }) {
  return withHistory(cdc, 1_000_000, async (large) => {
    const figures = await withHistory(cdc, 100_000, (small) =>
      compare({ '100,000 stored': () => figuresOf(small, 15), '1,000,000 stored': () => figuresOf(large, 15) }, 3),
    );
    for (let minute = 1; minute <= minutes; minute++) {
      figures[`minute ${minute}`] = await figuresOf(large, 60);
      console.error(`minute ${minute}: ${JSON.stringify(figures[`minute ${minute}`])}`);
    }
    return figures;
  });
}
