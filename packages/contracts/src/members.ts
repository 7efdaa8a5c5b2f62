// Who works for a store. The kitchen keeps the members and the API keys, and other services ask it.
import { lookup } from '@tiffin/kit/declare';
import { z } from 'zod';
import { id } from './values.ts';

/** Staff work tickets and stock. An owner may do all that a store can. */
export const memberRole = z.enum(['owner', 'staff']);
export type MemberRole = z.infer<typeof memberRole>;

/** Null for someone who is no member. */
export const storeMember = lookup('kitchen', 'member', {
  query: z.object({ storeId: id, subject: z.string() }),
  response: memberRole.nullable(),
});

/** Finds an API key by the SHA-256 digest of its secret. Null if there is none. */
export const storeKeyByDigest = lookup('kitchen', 'key', {
  query: z.object({ digest: z.string() }),
  response: z.object({ id: z.string(), storeId: z.string() }).nullable(),
});
