// What a stack costs while nothing happens.
import { setTimeout as sleep } from 'node:timers/promises';
import { mapValues, rounded } from './measure.js';
import { withStack } from './stack.js';
import { withCpu } from './usage.js';

/** Gives the percentage of one core that each process uses, once start-up work has died down. */
export const measureIdle = ({ cdc, warmUp, seconds }) =>
  withStack({ cdc }, async ({ parts, pid }) => {
    await sleep(warmUp * 1000);
    const { cpuMs } = await withCpu([...parts, { name: 'up', pid, alone: true }], () => sleep(seconds * 1000));
    const total = Object.values(cpuMs).reduce((sum, ms) => sum + ms);
    return mapValues({ total, ...cpuMs }, (ms) => rounded(ms / seconds / 10));
  });
