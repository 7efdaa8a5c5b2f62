// Runs Jest with the configuration named first. With no other argument, the projects run in lanes side by side, since
// each mostly waits for its own servers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buildOrExit } from './build.js';

const NODE_FLAGS = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning', '--max-semi-space-size=64'];
const JEST = [...NODE_FLAGS, 'node_modules/jest/bin/jest.js'];
/** A project has one lane, unless it is listed here. */
const LANES = { unit: 3, market: 2 };

await buildOrExit();
const [config, ...given] = process.argv.slice(2);
const { projects = [] } = (await import(`../${config}`)).default;
const lanes = projects.flatMap(({ displayName: name }) => {
  const count = LANES[name] ?? 1;
  return Array.from({ length: count }, (_, index) => [`--shard=${index + 1}/${count}`, '--selectProjects', name]);
});

const runs = (given.length === 0 && lanes.length > 0 ? lanes : [given]).map((args) =>
  spawn(process.execPath, [...JEST, `--config=${config}`, ...args], { stdio: 'inherit' }),
);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => runs.forEach((run) => run.kill(signal)));
const codes = await Promise.all(runs.map(async (run) => (await once(run, 'exit'))[0]));
process.exitCode = codes.every((code) => code === 0) ? 0 : 1;
