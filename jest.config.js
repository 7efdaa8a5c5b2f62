import { spawnSync } from 'node:child_process';
import { typescript } from './test/support/jest-typescript.js';

/** Every suite of a project shares one stack, which starts only if one of them runs. */
const onStack = (name, folders) => ({
  ...typescript,
  displayName: name,
  testMatch: folders.map((folder) => `<rootDir>/test/${folder}/**/*.test.ts`),
  globals: { STACK: name },
  globalSetup: `<rootDir>/test/support/start-${name}.js`,
  globalTeardown: '<rootDir>/test/support/stop-stacks.js',
});

function cdcProject() {
  const java = process.env.JAVA_HOME ? `${process.env.JAVA_HOME}/bin/java` : 'java';
  if (spawnSync(java, ['-version']).status === 0) return [onStack('cdc', ['acceptance', 'cdc'])];
  const warning = 'Java was not found, so the CDC suite (Kafka and Debezium) is SKIPPED. Install Java 17 or later.';
  if (process.env.CI) throw new Error(warning);
  process.on('exit', () => console.error(`\n${'!'.repeat(100)}\n${warning}\n${'!'.repeat(100)}\n`));
  return [];
}

export default {
  testTimeout: 120_000,
  // Suites stop and kill parts of their shared stack, so they take turns.
  maxWorkers: 1,
  projects: [
    { ...typescript, displayName: 'unit', testMatch: ['<rootDir>/{packages,services}/*/{src,test}/**/*.test.ts'] },
    onStack('embedded', ['acceptance']),
    ...cdcProject(),
  ],
};
