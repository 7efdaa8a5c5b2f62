// Runs Jest with the configuration named first. With no other argument, the CDC suites run beside the rest, since
// both mostly wait for their own servers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buildOrExit } from './build.js';

const JEST = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning', 'node_modules/jest/bin/jest.js'];

await buildOrExit();
const [config, ...given] = process.argv.slice(2);
const { projects = [] } = (await import(`../${config}`)).default;
const inHalves = given.length === 0 && projects.some(({ displayName }) => displayName === 'cdc');

const runs = (inHalves ? [['--ignoreProjects=cdc'], ['--selectProjects=cdc']] : [given]).map((args) =>
  spawn(process.execPath, [...JEST, `--config=${config}`, ...args], { stdio: 'inherit' }),
);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => runs.forEach((run) => run.kill(signal)));
const codes = await Promise.all(runs.map(async (run) => (await once(run, 'exit'))[0]));
process.exitCode = codes.every((code) => code === 0) ? 0 : 1;
