import type { z } from 'zod';
import { Problem } from './problem.ts';

interface Fault {
  readonly path: readonly PropertyKey[];
  readonly message: string;
}

/** PostgreSQL cannot store a NUL or half a surrogate pair, whatever a field's own schema allows. */
function unstorable(value: unknown, path: PropertyKey[] = []): Fault[] {
  if (typeof value === 'string') {
    return value.includes('\0') || !value.isWellFormed()
      ? [{ path, message: 'has a NUL or is not valid Unicode' }]
      : [];
  }
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => unstorable(inner, [...path, name]));
}

export function validate(schema: z.ZodType | undefined, value: unknown, part: 'path' | 'query' | 'body'): unknown {
  if (!schema) return undefined;
  const parsed = schema.safeParse(value);
  const faults: Fault[] = parsed.success ? unstorable(parsed.data) : parsed.error.issues;
  if (faults.length === 0) return parsed.data;
  const errors = faults.slice(0, 10).map(({ path, message }) => ({ field: path.join('.') || part, message }));
  const causes = errors.map(({ field, message }) => `${field}: ${message}`).join('; ');
  throw new Problem(400, 'invalid_request', `The ${part} is not valid. ${causes}.`, { errors });
}
