import type { Tx } from '../core/tx.ts';
import { json } from '../database/queries.ts';
import { formsOf, type Schema } from './known-fields.ts';
import type { Route } from './route.ts';

type Detail = string | number | boolean | null;
type Details = Record<string, Detail | undefined>;

const noted = new WeakMap<Tx, Details>();

/**
 * Adds to the record of an operator's action what its path and body do not tell: `amount` for the money, and IDs such
 * as `storeId`. The record is kept for good, so give no personal data and no secret. For other callers it does nothing.
 */
export function noteAction(tx: Tx, details: Details): void {
  const known = noted.get(tx);
  if (known) Object.assign(known, details);
}

/** Whether the field's schema leaves no room for words of the caller's own in this value. */
const isSafe = (field: Schema, value: unknown): value is Detail =>
  formsOf(field).some((form) => {
    if (form.type === 'enum') return value === null || Object.values<unknown>(form.entries).includes(value);
    if (form.type === 'literal') return form.values.some((it) => it === value);
    if (form.type === 'number') return value === null || Number.isSafeInteger(value);
    return form.type === 'boolean' && typeof value === 'boolean';
  });

/** A body's own switches, choices and whole numbers. Text, lists and nested objects are left out. */
function decisionsIn(schema: Schema | undefined, body: unknown): Details {
  if (!schema || typeof body !== 'object' || body === null) return {};
  const given = new Map<string, unknown>(Object.entries(body));
  const fields = formsOf(schema).flatMap((form) => (form.type === 'object' ? Object.entries(form.shape) : []));
  return Object.fromEntries(
    fields.flatMap(([name, field]) => {
      const value = given.get(name);
      return isSafe(field, value) ? [[name, value]] : [];
    }),
  );
}

interface Action {
  readonly operator: string;
  readonly route: Route;
  readonly path: string;
  readonly body: unknown;
  readonly correlationId: string;
}

/** Makes an operator's change, and records it in the same transaction. */
export async function recordAction<Result>(
  tx: Tx,
  { operator, route, path, body, correlationId }: Action,
  change: (tx: Tx) => Promise<Result>,
): Promise<Result> {
  const details = decisionsIn(route.body, body);
  noted.set(tx, details);
  const result = await change(tx);
  await tx.one`
    insert into kit.operator_actions (operator, method, path, correlation_id, route, summary, details)
    values (${operator}, ${route.method}, ${path}, ${correlationId}, ${route.path}, ${route.summary}, ${json(details)})`;
  return result;
}
