// The phases that every engine goes through, and the figures that they give.
import { peakMegabytes, withCpu } from './usage.js';

const LIGHT_RATE = 20;

export const rounded = (value, digits = 1) => Number(value.toFixed(digits));

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));

export async function saturate({ parts, load, concurrency }, seconds) {
  const full = await withCpu(parts, () => load({ concurrency, seconds }));
  const total = Object.values(full.cpuMs).reduce((sum, ms) => sum + ms, 0);
  return {
    perSecond: rounded(full.count / full.seconds),
    cpuMs: rounded(total / full.count, 2),
    cores: rounded(total / 1000 / full.seconds, 2),
    cpuMsByProcess: mapValues(full.cpuMs, (ms) => rounded(ms / full.count, 2)),
  };
}

/** Warms up, measures latency under light load and then the rate under full load, and checks every result. */
export async function measure(engine, { warmUp, light, seconds }) {
  const { load, concurrency } = engine;
  await load({ concurrency, seconds: warmUp });
  const latency = light > 0 && (await load({ rate: LIGHT_RATE, seconds: light }));
  const full = seconds > 0 && (await saturate(engine, seconds));
  const peakMb = peakMegabytes(engine.parts);
  return {
    ...full,
    ...(latency && { p50Ms: rounded(latency.p50Ms), p99Ms: rounded(latency.p99Ms) }),
    peakMb,
    verified: await engine.verify(),
  };
}
