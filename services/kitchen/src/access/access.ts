import { id, storeKeyByDigest, storeMember } from '@tiffin/contracts';
import { answers, invalidField, type RouteRequest } from '@tiffin/kit';
import { keyOf, keysFoundBy, rolesFoundBy } from '@tiffin/store-access';
import { findKey } from './key-table.ts';
import { findRole, membershipsOf } from './member-table.ts';

export const apiKeys = keysFoundBy(({ db }, digest) => findKey(db, digest));

/** These read outside the request's transaction, so call them before `transact`. */
export const { hasStoreRole, requireStoreRole } = rolesFoundBy(({ service }, member) => findRole(service.db, member));

export const accessLookups = [
  answers(storeMember, 'any', findRole),
  answers(storeKeyByDigest, 'any', async (db, { digest }) => (await findKey(db, digest)) ?? null),
];

export const storeQuery = {
  storeId: id.optional().describe("Default: an API key's store, or the first of the caller's memberships"),
};

async function usualStoreOf({ caller, db }: RouteRequest): Promise<string | undefined> {
  if (!caller.roles.includes('store')) return keyOf(caller)?.storeId;
  return (await membershipsOf(db, caller.id))[0]?.storeId ?? caller.id;
}

/** The store whose tickets the caller wants, and may see. */
export async function storeAskedFor(request: RouteRequest<unknown, { storeId?: string }>): Promise<string> {
  const storeId = request.query.storeId ?? (await usualStoreOf(request));
  if (storeId === undefined) throw invalidField('storeId', 'is required in the query');
  await requireStoreRole(request, storeId, 'staff');
  return storeId;
}
