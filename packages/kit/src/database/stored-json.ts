import type { z } from 'zod';
import { compiled } from '../compiled.ts';
import { json } from './queries.ts';

/** A stored document is damaged, or a later release wrote it. The work in hand fails, and the row stays as it is. */
export class UnreadableJson extends Error {
  override readonly name = 'UnreadableJson';
}

interface StoredJsonOptions {
  /**
   * Raise it when the releases before must not read what this one writes. It is stored as `schemaVersion`, and a
   * document without that key is of version 1. An array cannot carry the key, so it stays at 1.
   */
  readonly version?: number;
  /**
   * Steps from earlier forms, oldest first. All run at every read and must leave a current document as it is: in a
   * rolling upgrade an older replica may rewrite a document and keep its version. Where a new field only has to be
   * filled in, the schema's own `default` or `transform` does that with types.
   */
  readonly upgrades?: readonly ((stored: unknown) => unknown)[];
}

export interface StoredJson<Value> {
  /** Upgrades and parses a column's value. `id` names the row in the error. */
  read(this: void, stored: unknown, id?: string): Value;
  /** The parameter for a `json` or `jsonb` column. */
  write(this: void, value: Value): string;
}

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const versionOf = (stored: unknown): unknown =>
  isObject(stored) && 'schemaVersion' in stored ? stored.schemaVersion : 1;

/** Declares what a JSON column holds. Its errors name fields and never values, which may be personal. */
export function storedJson<Value>(
  name: string,
  schema: z.ZodType<Value>,
  { version = 1, upgrades = [] }: StoredJsonOptions = {},
): StoredJson<Value> {
  const unreadable = (id: string | undefined, why: string): Error =>
    new UnreadableJson(`The stored ${name}${id === undefined ? '' : ` of ${id}`} ${why}`);
  return {
    read(stored, id) {
      const found = versionOf(stored);
      if (typeof found !== 'number') throw unreadable(id, 'is damaged: its schemaVersion is not a number');
      if (found > version) throw unreadable(id, `has version ${found}, and this release reads up to ${version}`);
      const parsed = compiled(schema).safeParse(upgrades.reduce((document, upgrade) => upgrade(document), stored));
      if (parsed.success) return parsed.data;
      const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'the whole'}: ${message}`);
      throw unreadable(id, `is damaged: ${faults.slice(0, 3).join('; ')}`);
    },
    write: (value) => json(version > 1 && isObject(value) ? { ...value, schemaVersion: version } : value),
  };
}
