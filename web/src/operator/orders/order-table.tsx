import type { ReactNode } from 'react';
import type { OrderRow } from '../../api/index.ts';
import { Badge, dateTime, money, Table, words, type Column } from '../../ui/index.ts';
import type { Change } from '../changes/changes.ts';
import { OnItsWay } from '../changes/freshness.tsx';
import { CustomerLink, OrderLink, StoreLink } from '../links.tsx';
import { StateBadge } from '../state-badge.tsx';

const NONE = <span className="muted">–</span>;

const isTouchedBy = (row: OrderRow, { kind, id }: Change): boolean =>
  kind === 'run' ? row.settlement === 'READY' : id === row.orderId;

const reasonsOf = ({ holds, refundRequested }: OrderRow): string[] =>
  refundRequested
    ? [...holds.filter((it) => it !== 'refund_pending').map(words), 'Refund to decide']
    : holds.map(words);

interface OrderTableProps {
  rows: OrderRow[];
  changes: Change[];
  /** The customers' names that are known, by ID. */
  names: Map<string, string>;
}

export function OrderTable({ rows, changes, names }: OrderTableProps): ReactNode {
  const isOld = (row: OrderRow): boolean => changes.some((change) => isTouchedBy(row, change));
  const state = (name: 'payment' | 'cooking' | 'delivery' | 'settlement'): Column<OrderRow> => ({
    title: words(name),
    cell: (row) =>
      row[name] ? (
        <span className={isOld(row) ? 'old' : undefined}>
          <StateBadge state={row[name]} />
        </span>
      ) : (
        NONE
      ),
  });
  const columns: Column<OrderRow>[] = [
    {
      title: 'Order',
      cell: (row) => (
        <>
          <OrderLink id={row.orderId} />{' '}
          {isOld(row) ? <OnItsWay /> : row.state !== 'APPROVED' && <Badge state={row.state} />}
          <small className="line">{dateTime(row.placedAt)}</small>
        </>
      ),
    },
    {
      title: 'Store',
      cell: (row) => (
        <>
          <StoreLink id={row.storeId} name={row.storeName} />
          {row.storeOpen === false && <small className="line">Closed</small>}
          {row.consumerId && (
            <small className="customer">
              for <CustomerLink id={row.consumerId} name={names.get(row.consumerId)} />
            </small>
          )}
        </>
      ),
    },
    { title: 'Total', numeric: true, cell: (row) => money(row.total) },
    state('payment'),
    state('cooking'),
    state('delivery'),
    state('settlement'),
    {
      title: 'Held',
      numeric: true,
      cell: (row) => (
        <span className={isOld(row) ? 'old' : undefined}>
          {row.holdReason ? money(row.heldAmount) : NONE}
          {reasonsOf(row).map((reason) => (
            <small key={reason} className="line">
              {reason}
            </small>
          ))}
        </span>
      ),
    },
  ];
  return (
    <div className="order-table">
      <Table label="Orders" columns={columns} rows={rows} keyOf={(row) => row.orderId} />
    </div>
  );
}
