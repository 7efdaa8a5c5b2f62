import { pino, type Logger } from 'pino';
import { z } from 'zod';
import { setting } from './settings.ts';

export type { Logger };

/** Drivers attach whole rows and requests to their errors, so only these fields reach the log. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const code = 'code' in error ? error.code : undefined;
  return { type: error.name, message: error.message, code, stack: error.stack };
}

/**
 * A line that cannot be written, as on a full disk, is lost, and the next is tried afresh. pino's own stream would
 * end the process, or keep every line and then hang as it exits.
 */
function standardOutput(): NodeJS.WriteStream {
  for (const stream of [process.stdout, process.stderr]) {
    // By name, since Jest loads this file anew for each suite, and the suites share the streams.
    if (!stream.listeners('error').some(({ name }) => name === dropLine.name)) stream.on('error', dropLine);
  }
  return process.stdout;
}

const dropLine = (): void => {};

export const processLog = setting(
  {
    /** @setting `debug`, `info`, `warn`, `error` or `silent`. */
    TIFFIN_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  },
  ({ TIFFIN_LOG_LEVEL }): Logger =>
    pino(
      {
        level: TIFFIN_LOG_LEVEL,
        timestamp: pino.stdTimeFunctions.isoTime,
        formatters: { level: (level) => ({ level }) },
        serializers: { err: describeError },
      },
      standardOutput(),
    ),
);

export const errorText = (error: unknown): string => (error instanceof Error ? error.message : String(error));
