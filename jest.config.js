import { typescript } from './test/support/jest-typescript.js';
import { keepFilesInMemory } from './test/support/memory-folder.js';
import { cdcProjects, embeddedProject, marketProject, onSharedPostgres } from './test/support/stack-projects.js';

keepFilesInMemory();

const unit = [
  '<rootDir>/{packages,services}/*/{src,test}/**/*.test.ts',
  '<rootDir>/test/{explorer,unit}/*.test.ts',
  '<rootDir>/examples/**/*.test.ts',
];

export default {
  testTimeout: 120_000,
  // Suites stop and kill parts of their shared stack, so they take turns.
  maxWorkers: 1,
  projects: [
    { ...typescript, ...onSharedPostgres, displayName: 'unit', testMatch: unit },
    marketProject({ suites: ['market/*'] }),
    embeddedProject({ suites: ['acceptance/*', 'embedded/*'] }),
    ...cdcProjects({ suites: ['acceptance/*', 'cdc/*'] }),
  ],
};
