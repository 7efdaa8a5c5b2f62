import { basisPoints, id, price } from '@tiffin/contracts';
import { namedObject, notFound, page, pageOf, pageQuery, refuseIfOnlyCreating, route, type Queries } from '@tiffin/kit';
import { z } from 'zod';
import { coupons, couponsAfter, findCoupon, saveCoupon, saveStanding, storedCodeOf } from './coupon-table.ts';
import { foldCode, standing, typedCode, type Coupon } from './coupon.ts';

const count = z.int().max(1_000_000_000);

const terms = {
  amount: price,
  uses: count.min(0).describe('In all, those already made included'),
  storeShareBp: basisPoints.describe("The store's share of the discount. The platform funds the rest."),
};

const limits = z.object({
  usesPerConsumer: count.min(1).nullable().describe('Null is unlimited. A new coupon has 1.'),
  minimumSubtotal: price.describe('The least that the food may come to'),
});
const NEW_COUPON = { usesPerConsumer: 1, minimumSubtotal: 0, expiresAt: null };

const couponPath = {
  path: '/api/coupons/:code',
  roles: [],
  params: z.object({ code: typedCode }),
  response: namedObject('Coupon', {
    ...terms,
    ...limits.shape,
    expiresAt: z.date().nullable(),
    code: z.string().describe('As it was first written. Letter case and Unicode form make no difference.'),
    standing,
    used: z.int().describe('Orders that have it, and were neither rejected nor cancelled'),
    usesLeft: z.int(),
  }),
};

async function readCoupon(db: Queries, typed: string): Promise<Coupon> {
  const coupon = await findCoupon(db, (await storedCodeOf(db, typed)) ?? typed);
  if (!coupon) throw notFound(`coupon ${typed}`);
  return coupon;
}

export const couponRoutes = [
  route({
    method: 'GET',
    path: '/api/coupons',
    summary: 'List coupons by code',
    roles: [],
    query: pageQuery(id).extend({
      standing: standing.optional(),
      search: z.string().trim().max(200).optional().describe('A part of the code'),
    }),
    response: pageOf(couponPath.response),
    handle: async ({ db, query: { cursor = '', limit, ...filter } }) =>
      page(await couponsAfter(db, cursor, limit + 1, filter), limit, (coupon) => coupon.code),
  }),
  route({
    ...couponPath,
    method: 'PUT',
    summary:
      'Create or change a coupon. An optional field that is left out stays as it is. With `If-None-Match: *`, only create.',
    body: z.object({
      ...terms,
      ...limits.partial().shape,
      expiresAt: z.iso.datetime({ offset: true }).nullable().optional(),
    }),
    async handle({ params, body: { expiresAt, ...given }, db, transact, http }) {
      // This key keeps two spellings of a new code from becoming two coupons.
      await transact(`coupon-code/${foldCode(params.code)}`, async (tx) => {
        const code = (await storedCodeOf(tx, params.code)) ?? params.code;
        await tx.lock(coupons.key(code));
        const before = await findCoupon(tx, code);
        if (before) refuseIfOnlyCreating({ http }, `a coupon ${code}`);
        const expiry = expiresAt !== undefined && { expiresAt: expiresAt === null ? null : new Date(expiresAt) };
        await saveCoupon(tx, { ...NEW_COUPON, ...before, ...given, ...expiry, code });
      });
      return readCoupon(db, params.code);
    },
  }),
  route({
    ...couponPath,
    method: 'PUT',
    path: '/api/coupons/:code/standing',
    summary: 'Suspend or resume a coupon. Its counts stay, and so does the discount of orders that have it.',
    body: z.object({ standing }),
    async handle({ params, body, db, transact }) {
      const { code } = await readCoupon(db, params.code);
      await transact(coupons.key(code), (tx) => saveStanding(tx, code, body.standing));
      return readCoupon(db, code);
    },
  }),
  route({
    ...couponPath,
    method: 'GET',
    summary: 'Read a coupon and the uses left',
    handle: ({ params, db }) => readCoupon(db, params.code),
  }),
];
