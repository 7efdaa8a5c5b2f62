import { z } from 'zod';

function decode(cursor: string): unknown {
  try {
    return JSON.parse(Buffer.from(cursor, 'base64url').toString());
  } catch {
    return undefined;
  }
}

/** `?cursor=` and `?limit=`. A cursor is opaque to callers, and holds a value that matches `position`. */
export function pageQuery<Position>(position: z.ZodType<Position>): z.ZodObject<{
  cursor: z.ZodOptional<z.ZodType<Position, string>>;
  limit: z.ZodDefault<z.ZodCoercedNumber>;
}> {
  const cursor = z.string().transform((text, context) => {
    const parsed = position.safeParse(decode(text));
    if (!parsed.success) context.addIssue('expected the `next` of an earlier page');
    return parsed.data as Position;
  });
  return z.object({ cursor: cursor.optional(), limit: z.coerce.number().int().min(1).max(500).default(50) });
}

export interface Page<Item> {
  readonly items: Item[];
  readonly next: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

/** The cursor that leads past a position. */
export const pageAfter = (position: unknown): string => Buffer.from(JSON.stringify(position)).toString('base64url');

/** Makes a page from a query that asked for one row more than `limit`. */
export function page<Row>(rows: Row[], limit: number, positionOf: (row: Row) => unknown): Page<Row> {
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return { items, next: last ? pageAfter(positionOf(last)) : null };
}
