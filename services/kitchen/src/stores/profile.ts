// A store's profile, as the API takes and shows it.
import { deliveryZone, email, openingPeriod, phone, plainPostcode, price } from '@tiffin/contracts';
import { namedObject } from '@tiffin/kit';
import { z } from 'zod';
import { standing } from './store.ts';

const MAX_PREFIXES = 2000;

const prefix = z
  .string()
  .trim()
  .max(16)
  .refine((text) => /^[\p{L}\p{N}]+$/u.test(plainPostcode(text)), 'expected the first letters or digits of a postcode');

const zones = z
  .array(deliveryZone.extend({ postcodes: z.array(prefix).min(1).max(MAX_PREFIXES) }))
  .max(50)
  .superRefine((all, context) => {
    const zoneOf = new Map<string, number>();
    for (const [zone, { postcodes }] of all.entries()) {
      for (const [index, text] of postcodes.map(plainPostcode).entries()) {
        if ((zoneOf.get(text) ?? zone) !== zone)
          context.addIssue({ code: 'custom', path: [zone, 'postcodes', index], message: 'is in another zone too' });
        zoneOf.set(text, zone);
      }
    }
    if (all.flatMap(({ postcodes }) => postcodes).length > MAX_PREFIXES)
      context.addIssue({ code: 'custom', message: `have more than ${MAX_PREFIXES} postcodes` });
  });

const required = {
  name: z.string().trim().min(1).max(200),
  address: z.string().trim().min(1).max(500),
  deliveryFee: price.describe('For a store without zones'),
  open: z.boolean().describe('Turn it off to take no orders, whatever the hours'),
};

const keptUnlessNamed = z.object({
  hours: z.array(openingPeriod).max(70).describe("In the installation's time zone. None means always."),
  closedDates: z.array(z.iso.date()).max(400),
  minimumOrder: price.describe('The least that the food may come to, before any discount'),
  zones: zones.describe('By postcode prefix, where the longest decides. None means anywhere.'),
  pickup: z.boolean().describe('Whether customers may collect their orders'),
  phone: phone.nullable(),
});

export const profile = z.object({
  ...required,
  ...keptUnlessNamed.partial().shape,
  email: email.nullish().describe('Where news of its payouts goes'),
});

/** What a store has set, and anyone may read. */
export const savedProfile = z.object({ id: z.string(), ...required, ...keptUnlessNamed.shape });

export const storeView = namedObject('Store', {
  ...savedProfile.shape,
  email: z.string().nullish().describe('Shown only to owners, and never in a list'),
  standing,
  openNow: z.boolean().describe('It is active, switched on, within its hours, and not closed for the day'),
  closedReason: z.enum(['missed_tickets']).nullable().describe('Why Tiffin turned `open` off, until it is on again'),
});
