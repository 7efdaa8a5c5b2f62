import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { CHECKOUT } from './up-process.ts';

export const read = (path) => readFileSync(path, 'utf8');

export function filesIn(name) {
  const folder = join(CHECKOUT, 'observability', name);
  return readdirSync(folder).map((file) => join(folder, file));
}

export const panels = filesIn('dashboards').flatMap((file) => JSON.parse(read(file)).panels);
export const alerts = filesIn('rules').flatMap((file) => parse(read(file)).groups.flatMap(({ rules }) => rules));

/** The metrics that a query selects. */
export const metricsIn = (query) => query.match(/\b(tiffin_\w+|process_\w+|up)\b/g) ?? [];
