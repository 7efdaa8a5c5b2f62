// A profile as its editor holds it. Whether the store is open is no part of it, so a save never changes that.
import type { Store } from '../../api/index.ts';
import { amountIn, typedAmount } from '../editing/typed-numbers.ts';
import type { Format } from '../editing/use-draft.ts';

export type StoreProfile = Omit<Store, 'id' | 'openNow' | 'closedReason' | 'standing'>;
export type Period = Store['hours'][number];

export interface ZoneFields {
  postcodes: string;
  deliveryFee: string;
}

export interface ProfileFields extends Pick<Store, 'name' | 'address' | 'pickup' | 'hours' | 'closedDates'> {
  phone: string;
  email: string;
  deliveryFee: string;
  minimumOrder: string;
  zones: ZoneFields[];
}

/** It starts closed, since it has no menu yet. */
export const NEW_STORE: StoreProfile = {
  name: '',
  address: '',
  phone: null,
  email: null,
  open: false,
  deliveryFee: 0,
  minimumOrder: 0,
  pickup: false,
  hours: [],
  closedDates: [],
  zones: [],
};

export const PROFILE_FORMAT: Format<StoreProfile, ProfileFields> = {
  fieldsOf: ({ name, address, phone, email, deliveryFee, minimumOrder, pickup, hours, closedDates, zones }) => ({
    name,
    address,
    phone: phone ?? '',
    email: email ?? '',
    deliveryFee: typedAmount(deliveryFee),
    minimumOrder: typedAmount(minimumOrder),
    pickup,
    // A time field has no 24:00. As the end of a period, 00:00 is the same moment.
    hours: hours.map((period) => (period.to === '24:00' ? { ...period, to: '00:00' } : period)),
    closedDates,
    zones: zones.map((zone) => ({ postcodes: zone.postcodes.join(', '), deliveryFee: typedAmount(zone.deliveryFee) })),
  }),
  valueOf: (fields, stored) => ({
    ...stored,
    ...fields,
    name: fields.name.trim(),
    address: fields.address.trim(),
    phone: fields.phone.trim() || null,
    email: fields.email.trim() || null,
    deliveryFee: amountIn(fields.deliveryFee),
    minimumOrder: amountIn(fields.minimumOrder),
    zones: fields.zones.map(({ postcodes, deliveryFee }) => ({
      postcodes: postcodes
        .split(/[,;\n]/)
        .map((it) => it.trim())
        .filter(Boolean),
      deliveryFee: amountIn(deliveryFee),
    })),
  }),
};
