import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '@tiffin/system';
import type { Command } from 'commander';
import { buildApp } from './build-app.ts';

/** The others must work while the source is half edited, and must not change the code under a running stack. */
const LOADS_CODE = ['up', 'serve', 'monitor', 'provision', 'resend', 'write', 'check', 'service'];

/** Runs before a command in an app, from whichever of its folders. */
export async function prepareApp(app: App, command: Command): Promise<void> {
  for (const option of ['data', 'out'].filter((name) => command.getOptionValueSource(name) === 'default'))
    command.setOptionValueWithSource(option, join(app.folder, String(command.getOptionValue(option))), 'default');
  const needsBuild =
    command.name() === 'status' ? !existsSync(join(app.folder, 'dist')) : LOADS_CODE.includes(command.name());
  // A part of a running stack has a channel to it, and runs what that built.
  if (needsBuild && !process.channel) await buildApp(app);
}
