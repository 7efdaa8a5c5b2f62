import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { apiUrl } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Field, MoneyField, toMinor } from '../../ui/index.ts';
import { IdField } from '../directory/id-field.tsx';
import { create } from '../directory/create.ts';
import { storePath } from '../links.tsx';

export function NewStore(): ReactNode {
  const [, navigate] = useLocation();
  async function save(field: (name: string) => string): Promise<void> {
    const url = apiUrl('/api/stores/{id}', { id: field('id') });
    const deliveryFee = toMinor(field('deliveryFee'));
    await create(url, { name: field('name'), address: field('address'), deliveryFee, open: false });
    navigate(storePath(field('id')));
  }
  return (
    <Confirm label="New store" question="New store" submit="Create store" kind="primary" action={save}>
      <p>It starts active, and closed until it has a menu and opens. Name its owner and set its terms on its page.</p>
      <IdField
        label="Store ID"
        hint="It cannot be changed. Whoever signs in as a store with this ID is always an owner."
      />
      <Field label="Store name" name="name" required maxLength={200} />
      <Field label="Address" name="address" required maxLength={500} />
      <MoneyField label="Delivery fee" name="deliveryFee" required />
    </Confirm>
  );
}
