import type { ReactNode } from 'react';
import { api, apiPath } from '../api.ts';
import type { Store } from '../catalog.ts';
import { Field, Form, MoneyField, toMajor, toMinor } from '../ui/index.ts';

/** A new store starts closed, since it has no menu yet. */
export function Profile({ id, store }: { id: string; store?: Store }): ReactNode {
  const save = (field: (name: string) => string): Promise<unknown> =>
    api.put(apiPath`/api/stores/${id}`, {
      name: field('name'),
      address: field('address'),
      deliveryFee: toMinor(field('fee')),
      open: store?.open ?? false,
    });
  return (
    <div className="card narrow">
      <Form submit="Save profile" done="Saved." action={save}>
        <Field label="Store name" name="name" defaultValue={store?.name} required maxLength={200} />
        <Field label="Address" name="address" defaultValue={store?.address} required maxLength={500} />
        <MoneyField label="Delivery fee" name="fee" defaultValue={toMajor(store?.deliveryFee ?? 0)} required />
      </Form>
    </div>
  );
}
