import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { shortId } from '../ui/index.ts';

export function OrderLink({ id }: { id: string }): ReactNode {
  return (
    <Link href={`/orders/${id}`} aria-label={`Order ${shortId(id)}`}>
      <code>{shortId(id)}</code>
    </Link>
  );
}

/** A message's or saga's key, which is often an order's ID. */
export function KeyLink({ value }: { value: string }): ReactNode {
  return /^[\da-f-]{36}$/.test(value) ? <OrderLink id={value} /> : <code>{value}</code>;
}

/** The router decodes a path once, but not all of it, so a percent sign is escaped twice. */
export const storePath = (id: string): string => `/stores/${encodeURIComponent(id).replaceAll('%25', '%2525')}`;
export const storeIdIn = (segment: string): string => decodeURIComponent(segment);

export function StoreLink({ id, name }: { id: string; name?: string | null }): ReactNode {
  return (
    <Link href={storePath(id)} className="words">
      {name ?? id}
    </Link>
  );
}
