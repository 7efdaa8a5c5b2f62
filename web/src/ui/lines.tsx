import type { PriceKind } from '@tiffin/contracts';
import { Fragment, type ReactNode } from 'react';
import type { Order } from '../api/index.ts';
import { money, percent } from './format.ts';

type Line = Pick<Order['lines'][number], 'itemId' | 'name' | 'quantity' | 'total' | 'options' | 'note'>;

export const unitsIn = (lines: { quantity: number }[]): number =>
  lines.reduce((sum, { quantity }) => sum + quantity, 0);

function Amount({ of, children }: { of: number; children: ReactNode }): ReactNode {
  return (
    <li>
      <span>{children}</span> <span className="numeric">{money(of)}</span>
    </li>
  );
}

/** What sets a line apart from others of the same dish. */
export function LineDetails({ options = [], note }: { options?: { name: string }[]; note?: string }): ReactNode {
  return (
    <>
      {options.length > 0 && <small className="line-detail">{options.map(({ name }) => name).join(', ')}</small>}
      {note && <small className="line-detail">“{note}”</small>}
    </>
  );
}

/** A receipt: the lines, then any further `Amount`. */
export function Lines({ lines, children }: { lines: Line[]; children?: ReactNode }): ReactNode {
  return (
    <ul className={children ? 'lines with-total' : 'lines'}>
      {lines.map(({ name, quantity, total, options, note }, index) => (
        <Amount key={index} of={total}>
          {quantity} × {name}
          <LineDetails options={options} note={note} />
        </Amount>
      ))}
      {children}
    </ul>
  );
}

export function UnpricedLines({ lines }: { lines: (Omit<Line, 'total'> & { lineId: string })[] }): ReactNode {
  return (
    <ul className="lines">
      {lines.map(({ lineId, name, quantity, options, note }) => (
        <li key={lineId}>
          <span>
            {quantity} × {name}
            <LineDetails options={options} note={note} />
          </span>
        </li>
      ))}
    </ul>
  );
}

/** An order, or a quote with the way in which it would be fulfilled. */
type Priced = Pick<Order, 'fulfilment' | 'deliveryFee' | 'discount' | 'points' | 'tip' | 'total' | 'taxes'> & {
  lines: Line[];
};

const coupon = ({ discount }: Priced): ReactNode => discount > 0 && <Amount of={-discount}>Coupon</Amount>;

/** How the receipt shows each component of a price, in this order. Components with the same row share it. */
const ROWS: Record<PriceKind, 'in the lines' | ((order: Priced) => ReactNode)> = {
  food: 'in the lines',
  delivery_fee: ({ deliveryFee, fulfilment }) => fulfilment !== 'pickup' && <Amount of={deliveryFee}>Delivery</Amount>,
  store_discount: coupon,
  platform_discount: coupon,
  points: ({ points }) => points > 0 && <Amount of={-points}>Points</Amount>,
  tip: ({ tip }) => tip > 0 && <Amount of={tip}>Tip</Amount>,
};

export function Bill({ order }: { order: Priced }): ReactNode {
  return (
    <div>
      <Lines lines={order.lines}>
        {[...new Set(Object.values(ROWS))].map(
          (row, index) => row !== 'in the lines' && <Fragment key={index}>{row(order)}</Fragment>,
        )}
        <Amount of={order.total}>Total</Amount>
      </Lines>
      {order.taxes.map(({ taxBp, amount, tax }) => (
        <small key={taxBp} className="line-detail">
          Includes {money(tax)} tax at {percent(taxBp)}, in {money(amount)}
        </small>
      ))}
    </div>
  );
}
