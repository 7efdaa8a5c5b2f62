import type { ReactNode } from 'react';
import { api, apiUrl, isNotFound, type Store } from '../../api/index.ts';
import { Checkbox, Field } from '../../ui/index.ts';
import { PriceField } from '../editing/controls.tsx';
import { DraftForm } from '../editing/draft-form.tsx';
import { partOf, textOf } from '../editing/parts.ts';
import { useDraft } from '../editing/use-draft.ts';
import { ClosedDates, OpeningHours } from './opening-hours.tsx';
import { NEW_STORE, PROFILE_FORMAT, type StoreProfile } from './profile-fields.ts';
import { Zones } from './zones.tsx';

/** Without a `store`, it creates one. */
export function Profile({ id, store }: { id: string; store?: Store }): ReactNode {
  const url = apiUrl('/api/stores/{id}', { id });
  const update = (change: (stored: StoreProfile) => StoreProfile): Promise<Store> =>
    api.update(url, change).catch((error: unknown) => {
      if (store || !isNotFound(error)) throw error;
      return api.put(url, change(NEW_STORE));
    });
  const draft = useDraft({ url, stored: store ?? NEW_STORE, update }, PROFILE_FORMAT);
  const profile = { at: '', value: draft.fields, onChange: draft.edit };

  return (
    <DraftForm draft={draft} submit={store ? 'Save profile' : 'Register the store'}>
      <Field label="Store name" {...textOf(profile, 'name')} required maxLength={200} />
      <Field label="Address" {...textOf(profile, 'address')} required maxLength={500} />
      <Field label="Phone" type="tel" {...textOf(profile, 'phone')} hint="Anyone can see it." />
      <Field
        label="E-mail"
        type="email"
        {...textOf(profile, 'email')}
        maxLength={254}
        hint="For news of payouts. Customers and staff do not see it."
      />
      <div className="columns">
        <PriceField
          label="Delivery fee"
          {...textOf(profile, 'deliveryFee')}
          hint={draft.fields.zones.length > 0 && 'Unused while you have zones.'}
        />
        <PriceField label="Minimum order" {...textOf(profile, 'minimumOrder')} hint="Of food, before any discount." />
      </div>
      <Checkbox
        label="Customers may pick their orders up"
        checked={draft.fields.pickup}
        onChange={({ target }) => partOf(profile, 'pickup').onChange(target.checked)}
      />
      <OpeningHours {...partOf(profile, 'hours')} />
      <ClosedDates {...partOf(profile, 'closedDates')} />
      <Zones {...partOf(profile, 'zones')} />
    </DraftForm>
  );
}
