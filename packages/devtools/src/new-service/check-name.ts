import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Component } from '@tiffin/kit';
import { routesOf } from '@tiffin/launcher';

/** Other parts of a stack or a release, and the gateway's own paths. */
const RESERVED = [
  'app',
  'gateway',
  'index',
  'connect',
  'connectors',
  'docs',
  'infra',
  'kafka',
  'monitor',
  'postgres',
  'provision',
  'test',
];

/** The routes that the kit gives every service are under these, after /api. */
const KIT_PATHS = [
  'dead-letters',
  'operator-actions',
  'outside-calls',
  'pipeline',
  'problems',
  'rebuilds',
  'sagas',
  'vitals',
];

/** The name also names a database, topics, settings, Kubernetes objects and a path. */
export function checkName(name: string, root: string, contractsFile: string, components: Component[]): void {
  if (name.length > 24 || !/^[a-z][a-z0-9]*(-[a-z][a-z0-9]*)*$/.test(name)) {
    throw new Error(
      'A service name has up to 24 lower-case letters, digits and hyphens, and each word starts with a letter.',
    );
  }
  if (RESERVED.includes(name) || name.endsWith('-cdc')) throw new Error(`The name ${name} is reserved.`);
  const taken = [`services/${name}`, `packages/${name}`, contractsFile].find((path) => existsSync(join(root, path)));
  if (taken) throw new Error(`${taken} already exists.`);
  // Services may share a prefix, but a new one's first routes would probably clash with those that are there.
  if ([...KIT_PATHS, ...components.flatMap(routesOf).map(({ path }) => path.split('/')[2])].includes(name)) {
    throw new Error(`Another service already answers under /api/${name}.`);
  }
}
