// The benchmarks still run and verify their results. Their figures are not judged here.
import { CHECKOUT, run } from './up-process.ts';

const BRIEF = ['--warm-up', '1', '--light', '1', '--seconds', '1', '--json'];

test.each([
  ['saga', 'sagasPerSecond'],
  ['orders', 'ordersPerSecond'],
])('%s prints its figures as the last line', async (name, rate) => {
  const output = await run(['npm', 'run', '-s', 'bench', '--', name, ...BRIEF], CHECKOUT);
  const figures = JSON.parse(output.trim().split('\n').at(-1));
  for (const figure of [rate, 'p50Ms', 'p99Ms', 'cpuMs', 'verified']) expect(figures[figure]).toBeGreaterThan(0);
  expect(figures.peakMb.app).toBeGreaterThan(0);
});
