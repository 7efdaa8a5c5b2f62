import { spawnSync } from 'node:child_process';
import { typescript } from './jest-typescript.js';

/** Every suite of a project shares one stack, which starts only if one of them runs. */
const onStack = (stack, { name = stack, suites, settings }) => ({
  ...typescript,
  displayName: name,
  testMatch: suites.map((suite) => `<rootDir>/test/${suite}.test.ts`),
  globals: { STACK: stack, STACK_SETTINGS: settings },
  globalSetup: `<rootDir>/test/support/start-${stack}.js`,
  globalTeardown: '<rootDir>/test/support/stop-stacks.js',
});

export const embeddedProject = (options) => onStack('embedded', options);

/** A list of one, or of none where Java is missing. */
export function cdcProjects(options) {
  const java = process.env.JAVA_HOME ? `${process.env.JAVA_HOME}/bin/java` : 'java';
  if (spawnSync(java, ['-version']).status === 0) return [onStack('cdc', options)];
  const warning = 'Java was not found, so the CDC suite (Kafka and Debezium) is SKIPPED. Install Java 17 or later.';
  if (process.env.CI) throw new Error(warning);
  process.on('exit', () => console.error(`\n${'!'.repeat(100)}\n${warning}\n${'!'.repeat(100)}\n`));
  return [];
}
