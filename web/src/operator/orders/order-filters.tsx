import type { ChangeEvent, ReactNode } from 'react';
import { Button, Field, Select, words } from '../../ui/index.ts';
import { StoreField } from '../store-field.tsx';

/** The list's query parameters. */
export type Filters = Record<string, string>;

export interface FilterProps {
  filters: Filters;
  onFilter: (filters: Filters) => void;
}

const VIEWS: Record<string, Filters> = {
  'All orders': {},
  'Held, at open stores, largest first': { settlement: 'HOLD', storeOpen: 'true', sort: '-heldAmount' },
  'Faults to decide': { holdReason: 'awaiting_fault' },
  'Refunds to decide': { refundRequested: 'true' },
};

const anyOf = (codes: string): Record<string, string> => ({
  '': 'Any',
  ...Object.fromEntries(codes.split(' ').map((code) => [code, words(code)])),
});

const CHOICES: [name: string, label: string, options: Record<string, string>][] = [
  ['storeOpen', 'Store is', { '': 'Any', true: 'Open', false: 'Closed' }],
  ['state', 'Order', anyOf('APPROVAL_PENDING APPROVED REJECTED REVISION_PENDING CANCEL_PENDING CANCELED')],
  ['payment', 'Payment', anyOf('PENDING AUTHORIZED DECLINED CAPTURED VOIDED REFUND_PENDING REFUNDED')],
  ['cooking', 'Cooking', anyOf('AWAITING_ACCEPTANCE REVISION_PENDING ACCEPTED COOKING READY REJECTED CANCELED WASTED')],
  ['delivery', 'Delivery', anyOf('WAITING ASSIGNED PICKED_UP DELIVERED CANCELED')],
  ['settlement', 'Settlement', anyOf('OPEN HOLD READY COMPLETED CANCELED')],
  ['holdReason', 'Held for', anyOf('operator awaiting_fault capture_failed refund_pending no_terms')],
  ['refundRequested', 'Refund', { '': 'Any', true: 'To decide', false: 'None to decide' }],
  [
    'sort',
    'Sort',
    { '': 'Newest first', placedAt: 'Oldest first', '-heldAmount': 'Most held first', heldAmount: 'Least held first' },
  ],
];

const inUse = (filters: Filters): string[] =>
  Object.entries(filters)
    .flatMap(([name, value]) => (value ? `${name}=${value}` : []))
    .sort();

export function OrderFilters({ filters, onFilter }: FilterProps): ReactNode {
  const used = inUse(filters);
  const control = (name: string) => ({
    value: filters[name] ?? '',
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      onFilter({ ...filters, [name]: target.value.trim() }),
  });
  return (
    <>
      <div className="row views" role="group" aria-label="Views">
        {Object.entries(VIEWS).map(([name, view]) => (
          <Button key={name} aria-pressed={inUse(view).join() === used.join()} onClick={() => onFilter(view)}>
            {name}
          </Button>
        ))}
      </div>
      <details>
        <summary>Filter and sort{used.length > 0 && ` (${used.length} set)`}</summary>
        <div className="card filters">
          <StoreField {...control('storeId')} />
          {CHOICES.map(([name, label, options]) => (
            <Select key={name} label={label} {...control(name)}>
              {Object.entries(options).map(([value, text]) => (
                <option key={value} value={value}>
                  {text}
                </option>
              ))}
            </Select>
          ))}
          <Field label="Placed from" type="date" {...control('from')} />
          <Field label="Placed up to" type="date" {...control('to')} />
        </div>
      </details>
    </>
  );
}
