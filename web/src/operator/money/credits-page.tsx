import type { ReactNode } from 'react';
import { api, apiUrl, usePaged, type Credit } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import {
  Badge,
  dateTime,
  Field,
  money,
  MoneyField,
  PagedTable,
  toMajor,
  toMinor,
  words,
  type Column,
} from '../../ui/index.ts';
import { StoreLink } from '../links.tsx';
import { StoreField } from '../store-field.tsx';

const COLUMNS: Column<Credit>[] = [
  { title: 'Given', cell: ({ createdAt }) => dateTime(createdAt) },
  { title: 'From store', cell: ({ storeId }) => <StoreLink id={storeId} /> },
  { title: 'To customer', cell: ({ consumerId }) => <span className="words">{consumerId}</span> },
  { title: 'Reason', cell: ({ reason }) => <span className="words">{reason}</span> },
  { title: 'Mechanism', cell: ({ mechanism }) => words(mechanism) },
  {
    title: 'State',
    cell: ({ state, refusal }) => (
      <>
        <Badge state={state} /> {refusal && <small className="line">{words(refusal)}</small>}
      </>
    ),
  },
  { title: 'Amount', numeric: true, cell: ({ amount }) => money(amount) },
];

const give = (field: (name: string) => string): Promise<unknown> =>
  api.post(apiUrl('/api/settlement/credits'), {
    storeId: field('storeId'),
    consumerId: field('consumerId'),
    amount: toMinor(field('amount')),
    reason: field('reason'),
  });

export function CreditsPage(): ReactNode {
  const credits = usePaged(apiUrl('/api/settlement/credits'));
  return (
    <>
      <div className="row spread">
        <h1>Credits</h1>
        <Confirm label="Give a credit" question="Give a credit" submit="Give credit" kind="primary" action={give}>
          <StoreField name="storeId" required />
          <Field label="Customer ID" name="consumerId" required />
          <MoneyField label="Amount" name="amount" min={toMajor(1)} required />
          <Field label="Reason" name="reason" hint="The store reads it. Keep names out." required maxLength={500} />
        </Confirm>
      </div>
      <p className="muted">A credit moves money from a store’s balance to a customer’s points.</p>
      <PagedTable
        label="Credits"
        list={credits}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        empty="No credit has been given."
      />
    </>
  );
}
