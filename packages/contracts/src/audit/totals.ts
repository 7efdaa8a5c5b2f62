// What is kept per store, coupon or consumer.
import { auditList } from '@tiffin/kit/declare';
import { z } from 'zod';
import { NO_RULES } from '../store.ts';
import { id } from '../values.ts';

const [int, text] = [z.int(), z.string()];

export const auditStock = auditList(
  'stock',
  "List each store's limited items",
  z.object({
    id,
    items: z.array(
      z.object({
        itemId: text,
        supplied: int,
        available: int,
        claimed: int,
        claimedByNoOrder: int,
      }),
    ),
  }),
);

export const auditCoupons = auditList(
  'coupons',
  'List coupons with their uses',
  z.object({
    id,
    foldedCode: text.nullable(),
    used: int,
    orders: int,
    overused: z
      .array(z.object({ consumerId: text, orders: int, limit: int }))
      .describe('At most 10 consumers with more orders than the highest limit that any of those was placed under'),
  }),
);

export const auditPoints = auditList(
  'points',
  "List consumers' points, without credits",
  z.object({ id, points: int, fromOrders: int }),
);

export const auditSharedCustomers = auditList(
  'shared-customers',
  'List consumers whose Customer at Stripe is also stored for another',
  z.object({ id, processorId: text }),
);

const offer = z.object({
  id,
  deliveryFee: int,
  open: z.boolean(),
  predatesRules: z.boolean().describe('Version 0.1 wrote it'),
  rules: text.describe('A digest of the hours, closed dates, minimum order, zones and pickup'),
  prices: text.describe("A digest of the items' IDs, prices, tax rates, sold-out switches and option groups"),
  options: text.describe("A digest of the groups' IDs and limits, and their options' IDs, prices and switches"),
});

/** The query behind both lists of offers, which must make their digests alike. `$1` has the stores' IDs. */
export const offersSql = (tables: { stores: string; items: string; groups: string }): string => `
  select id, delivery_fee, open, rules = '{}' as predates_rules,
         md5(('${JSON.stringify(NO_RULES)}' || rules)::text) as rules,
         (select md5(coalesce(string_agg(
                   jsonb_build_array(id, price, details -> 'taxBp', details -> 'soldOut', details -> 'optionGroups')::text,
                   '' order by id collate "C"), ''))
          from ${tables.items} where store_id = store.id) as prices,
         (select md5(coalesce(string_agg(
                   jsonb_build_array(id, definition -> 'id', definition -> 'min', definition -> 'max',
                                     option -> 'id', option -> 'price', option -> 'soldOut')::text,
                   '' order by id collate "C", place), ''))
          from ${tables.groups}, jsonb_array_elements(definition -> 'options') with ordinality as each (option, place)
          where store_id = store.id) as options
  from ${tables.stores} as store where id = any($1)`;

export const auditOffers = auditList(
  'offers',
  "List stores' delivery fees, rules and prices, and the tickets that they have missed",
  offer.extend({
    standing: text,
    closedReason: text.nullable(),
    missedTickets: int,
    timedOutTickets: int.describe('Counted up to 3, and only for a store that has missed some'),
  }),
);
export const auditOfferCopies = auditList('offer-copies', "List the order service's copies of those", offer);
