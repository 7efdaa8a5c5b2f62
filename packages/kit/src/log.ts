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

export const processLog = setting(
  { TIFFIN_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info') },
  ({ TIFFIN_LOG_LEVEL }): Logger =>
    pino({
      level: TIFFIN_LOG_LEVEL,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError },
    }),
);

export const errorText = (error: unknown): string => (error instanceof Error ? error.message : String(error));
