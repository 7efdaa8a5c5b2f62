import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Payee } from '../statement/payee.ts';
import { segmentOf, shortId } from '../ui/index.ts';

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

export const storePath = (id: string): string => `/stores/${segmentOf(id)}`;
export const riderPath = (id: string): string => `/riders/${segmentOf(id)}`;
export const customerPath = (id: string): string => `/customers/${segmentOf(id)}`;
export const couponPath = (code: string): string => `/coupons/${segmentOf(code)}`;
export const ordersPath = (filters: Record<string, string>): string =>
  `/orders?${new URLSearchParams(filters).toString()}`;

export function CustomerLink({ id, name }: { id: string; name?: string }): ReactNode {
  return (
    <Link href={customerPath(id)} className="words">
      {name ?? id}
    </Link>
  );
}

export function StoreLink({ id, name }: { id: string; name?: string | null }): ReactNode {
  return (
    <Link href={storePath(id)} className="words">
      {name ?? id}
    </Link>
  );
}

export function RiderLink({ id }: { id: string }): ReactNode {
  return (
    <Link href={riderPath(id)} className="words">
      {id}
    </Link>
  );
}

export function PayeeLink({ kind, id }: Payee): ReactNode {
  return (
    <>
      {kind} {kind === 'store' ? <StoreLink id={id} /> : <RiderLink id={id} />}
    </>
  );
}
