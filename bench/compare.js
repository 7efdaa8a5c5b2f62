// Runs several engines in turn, several times over, and reports the medians.
import { percentile } from './load.js';
import { mapValues, rounded } from './measure.js';

/** Of each figure on its own, at any depth. */
function median(runs) {
  const [first] = runs;
  if (typeof first === 'number') return percentile(runs, 0.5);
  return Object.fromEntries(Object.keys(first).map((name) => [name, median(runs.map((run) => run[name]))]));
}

/** `engines` maps a name to the function that measures it. They take turns, so that a slow spell hits all of them. */
export async function compare(engines, runs) {
  const results = mapValues(engines, () => []);
  for (let run = 1; run <= runs; run++) {
    for (const [name, measure] of Object.entries(engines)) {
      results[name].push(await measure());
      console.error(`${name}, run ${run}: ${JSON.stringify(results[name].at(-1))}`);
    }
  }
  return mapValues(results, median);
}

export function printFigures(results) {
  const peers = ['dbos-steps', 'restate-tuned'].filter((peer) => results[peer]);
  const ratios = ({ perSecond }) =>
    Object.fromEntries(
      peers.map((peer) => [`× ${peer}`, perSecond && rounded(perSecond / results[peer].perSecond, 2)]),
    );
  console.table(
    mapValues(results, ({ cpuMsByProcess: _cpu, peakMb: _memory, ...rest }) => ({ ...rest, ...ratios(rest) })),
  );
  for (const [figure, title] of [
    ['cpuMsByProcess', 'CPU per order, in ms'],
    ['peakMb', 'Peak memory, in MB'],
  ]) {
    const table = {};
    for (const [engine, figures] of Object.entries(results)) {
      for (const [part, value] of Object.entries(figures[figure] ?? {})) (table[part] ??= {})[engine] = value;
    }
    console.log(`${title}:`);
    console.table(table);
  }
}
