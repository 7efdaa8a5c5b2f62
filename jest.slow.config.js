import { typescript } from './test/support/jest-typescript.js';

export default { ...typescript, testTimeout: 600_000, maxWorkers: 1, testMatch: ['<rootDir>/test/slow/**/*.test.ts'] };
