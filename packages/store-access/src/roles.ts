import type { MemberRole } from '@tiffin/contracts';
import { Problem, actsFor, type RouteRequest } from '@tiffin/kit';
import { KEY_ROLE, keyOf } from './keys.ts';

/** The `roles` of a route for a store's owners, and of one for its staff and API keys too. */
export const OWNERS = ['store'];
export const STAFF = [...OWNERS, KEY_ROLE];

type Asker = Pick<RouteRequest, 'caller' | 'service' | 'trace'>;
type Check<Answer> = (request: Asker, storeId: string, least: MemberRole) => Promise<Answer>;
type FindRole = (request: Asker, member: { storeId: string; subject: string }) => Promise<MemberRole | null>;

/** An operator, and the subject whose ID the store has, are owners without being looked up. */
export function rolesFoundBy(find: FindRole): { hasStoreRole: Check<boolean>; requireStoreRole: Check<void> } {
  const hasStoreRole: Check<boolean> = async (request, storeId, least) => {
    const { caller } = request;
    if (actsFor(caller, 'store', storeId)) return true;
    if (!caller.roles.includes('store')) return least === 'staff' && keyOf(caller)?.storeId === storeId;
    const role = await find(request, { storeId, subject: caller.id });
    return role === 'owner' || role === least;
  };
  const requireStoreRole: Check<void> = async (request, storeId, least) => {
    if (await hasStoreRole(request, storeId, least)) return;
    const who = least === 'owner' ? 'an owner' : 'a member';
    throw new Problem(403, 'forbidden', `Only ${who} of the store ${storeId} may do this.`);
  };
  return { hasStoreRole, requireStoreRole };
}
