import type { ReactNode } from 'react';
import type { RiderRow } from '../../api/index.ts';
import { Badge } from '../../ui/index.ts';
import { OrderLink } from '../links.tsx';

/** A rider who went offline with the food is both busy and offline. */
export function RiderWork({ available, orderId }: RiderRow): ReactNode {
  return (
    <>
      {orderId && (
        <>
          <Badge state="busy" tone="busy" /> <OrderLink id={orderId} />{' '}
        </>
      )}
      {available ? !orderId && <Badge state="free" tone="good" /> : <Badge state="offline" />}
    </>
  );
}
