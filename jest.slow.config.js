import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { typescript } from './test/support/jest-typescript.js';
import { keepFilesInMemory } from './test/support/memory-folder.js';
import { SLOWER_POLLING } from './test/support/stack-projects.js';

// Where .ci/install-tools puts its programs.
const cache = process.env.TIFFIN_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tiffin');
process.env.PATH = [join(cache, 'tools/bin'), process.env.PATH].join(delimiter);
Object.assign(process.env, { TILT_DISABLE_ANALYTICS: '1', DO_NOT_TRACK: '1' }, SLOWER_POLLING);

keepFilesInMemory();

export default {
  ...typescript,
  testTimeout: 600_000,
  // Each suite has servers of its own, and waits for their timeouts often enough that three fit on two cores.
  maxWorkers: 3,
  testSequencer: '<rootDir>/test/slow/longest-first.js',
  testMatch: ['<rootDir>/test/slow/**/*.test.ts'],
};
