import { z } from 'zod';

// Control characters are spelt out, since many tools that read the API document know no Unicode classes.
// oxlint-disable-next-line no-control-regex
const ID = /^[^\s/\\\x00-\x1f\x7f-\x9f]{1,128}$/u;

/** Chosen by the caller, and often an identity provider's subject, such as `auth0|63f1` or an e-mail address. */
export const id = z.string().regex(ID, 'expected 1 to 128 characters, with no space or slash');

export const orderId = z.guid().toLowerCase();

/** Order IDs grow with time, so a list that is newest first starts below this. */
export const LAST_ORDER_ID = 'ffffffff-ffff-ffff-ffff-ffffffffffff';

/** Below every order's and payout's ID. */
export const FIRST_ID = '00000000-0000-0000-0000-000000000000';

/** In the currency's minor unit. */
export const amount = z.int().min(0);

/** Bounded so that the largest order's total is still an exact JavaScript number. */
export const price = amount.max(1_000_000_000);

export const basisPoints = z.int().min(0).max(10_000);

/** As people write it: digits, with spaces and the usual marks between them. */
export const phone = z
  .string()
  .trim()
  .regex(/^\+?[\d(][\d ()./-]{2,28}\d$/, 'expected a phone number, such as +82 2 555 0100');

export const email = z.string().trim().max(254).pipe(z.email('expected an e-mail address'));

/** Whom to write to. It is asked of its owner at the time, so that no message carries an address. */
export const contact = z.object({ name: z.string(), email: z.string().nullable() });

export const instant = z.iso.datetime();

export const MAX_LINES = 100;
export const MAX_QUANTITY = 999;

export const byOrder = (data: { orderId: string }): string => data.orderId;
export const storeKey = (storeId: string): string => `store/${storeId}`;
export const consumerKey = (consumerId: string): string => `consumer/${consumerId}`;
