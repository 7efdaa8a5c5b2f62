import { spawnSync } from 'node:child_process';
import { typescript } from './jest-typescript.js';

/** It halves the CPU that an idle CDC stack takes from other suites. Drills, upgrades and Pods keep the default. */
export const SLOWER_POLLING = { TIFFIN_CDC_POLL_INTERVAL: '40ms' };

const SETTINGS = {
  ...SLOWER_POLLING,
  // No step times out by itself on a busy machine. A test that wants a timeout moves the testbed's clock.
  TIFFIN_STEP_TIMEOUT: '2m',
  TIFFIN_RATE_LIMIT: '0',
  TIFFIN_RETRY_ATTEMPTS: '3',
  TIFFIN_RETRY_DELAY: '200ms',
  TIFFIN_MONITOR_INTERVAL: '1s',
  TIFFIN_WEBHOOK_ALLOW: '127.0.0.1',
};

/** Every suite of a project shares one stack, which starts only if one of them runs. */
const onStack = (stack, { name = stack, suites, settings }) => ({
  ...typescript,
  displayName: name,
  testMatch: suites.map((suite) => `<rootDir>/test/${suite}.test.ts`),
  globals: { STACK: stack, STACK_SETTINGS: { ...SETTINGS, ...settings } },
  globalSetup: `<rootDir>/test/support/start-${stack}.js`,
  globalTeardown: '<rootDir>/test/support/stop-stacks.js',
});

/** The testbeds of such a project share one PostgreSQL. */
export const onSharedPostgres = {
  globalSetup: '<rootDir>/test/support/start-postgres.js',
  globalTeardown: '<rootDir>/test/support/stop-postgres.js',
};

/** Each suite has every service in its own process. */
export const marketProject = (options) => ({
  ...onStack('testbed', { name: 'market', ...options }),
  ...onSharedPostgres,
  setupFilesAfterEnv: ['<rootDir>/test/support/market.ts'],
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
