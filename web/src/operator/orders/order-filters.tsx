import { useState, type ChangeEvent, type ReactNode } from 'react';
import { apiUrl, useApi, type OrderFilterChoices } from '../../api/index.ts';
import { Field, Loaded, Select, words } from '../../ui/index.ts';
import type { Filters, SetFilters } from '../address/address.ts';
import { Views } from '../address/views.tsx';
import { StoreField } from '../store-field.tsx';

/** The list's query parameters that the address keeps. */
export const ORDER_FILTERS = [
  'search',
  'consumerId',
  'storeId',
  'storeOpen',
  'state',
  'payment',
  'cooking',
  'delivery',
  'settlement',
  'holdReason',
  'refundRequested',
  'sort',
  'from',
  'to',
] as const;
type Name = (typeof ORDER_FILTERS)[number];

interface FilterProps {
  filters: Filters<Name>;
  onFilter: SetFilters<Name>;
}

const VIEWS: Record<string, Filters<Name>> = {
  'All orders': {},
  'Held, at open stores, largest first': { settlement: 'HOLD', storeOpen: 'true', sort: '-heldAmount' },
  'Faults to decide': { holdReason: 'awaiting_fault' },
  'Refunds to decide': { refundRequested: 'true' },
};

type Choice = [name: Name, label: string, options: Record<string, string>];

function choicesOf(codes: OrderFilterChoices): Choice[] {
  const anyOf = (name: keyof OrderFilterChoices, label: string): Choice => [
    name,
    label,
    { '': 'Any', ...Object.fromEntries(codes[name].map((code) => [code, words(code)])) },
  ];
  return [
    ['storeOpen', 'Store is', { '': 'Any', true: 'Open', false: 'Closed' }],
    anyOf('state', 'Order'),
    anyOf('payment', 'Payment'),
    anyOf('cooking', 'Cooking'),
    anyOf('delivery', 'Delivery'),
    anyOf('settlement', 'Settlement'),
    anyOf('holdReason', 'Held for'),
    ['refundRequested', 'Refund', { '': 'Any', true: 'To decide', false: 'None to decide' }],
    [
      'sort',
      'Sort',
      {
        '': 'Newest first',
        placedAt: 'Oldest first',
        '-heldAmount': 'Most held first',
        heldAmount: 'Least held first',
      },
    ],
  ];
}

export function OrderFilters({ filters, onFilter }: FilterProps): ReactNode {
  const codes = useApi(apiUrl('/api/backoffice/order-filters'), { everyMs: false });
  const used = Object.keys(filters).filter((name) => name !== 'search').length;
  // Typing in one field is one step for Back.
  const [typingIn, setTypingIn] = useState<Name>();
  const control = (name: Name) => ({
    value: filters[name] ?? '',
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => {
      onFilter({ ...filters, [name]: target.value.trim() }, { replace: typingIn === name });
      setTypingIn(target instanceof HTMLInputElement ? name : undefined);
    },
    onBlur: () => setTypingIn(undefined),
  });
  return (
    <>
      <Views views={VIEWS} filters={filters} onFilter={onFilter} />
      <details>
        <summary>Filter and sort{used > 0 && ` (${used} set)`}</summary>
        <Loaded query={codes}>
          {(known) => (
            <div className="card filters">
              <StoreField {...control('storeId')} />
              <Field label="Customer ID" autoComplete="off" {...control('consumerId')} />
              {choicesOf(known).map(([name, label, options]) => (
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
          )}
        </Loaded>
      </details>
    </>
  );
}
