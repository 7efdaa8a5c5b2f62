#!/usr/bin/env node
import { existsSync } from 'node:fs';

// A checkout runs its current source. The installed package has no source, only dist/.
if (existsSync(new URL('../packages/cli/src', import.meta.url))) {
  const { buildOrExit } = await import('../scripts/build.js');
  await buildOrExit();
}

await import('../dist/packages/cli/src/main.js');
