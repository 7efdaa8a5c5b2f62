import { id, memberRole, storeKey } from '@tiffin/contracts';
import { Problem, namedObject, pageOf, route } from '@tiffin/kit';
import { OWNERS, STAFF, keyOf } from '@tiffin/store-access';
import { z } from 'zod';
import { requireStoreRole } from '../access/access.ts';
import { deleteMember, membersOf, membershipsOf, saveMember, type Member } from '../access/member-table.ts';
import { foundAt, storeParams } from '../stores/find-store.ts';
import { findStore, storesById } from '../stores/store-table.ts';
import { standing } from '../stores/store.ts';

const MAX_MEMBERS = 200;

const memberView = namedObject('Member', { subject: z.string(), role: memberRole });
const membership = namedObject('Membership', { storeId: z.string(), name: z.string(), standing, role: memberRole });

const memberPath = {
  path: '/api/stores/:id/members/:subject',
  roles: OWNERS,
  params: storeParams.extend({ subject: id }),
};

function refuseIfFounder({ storeId, subject }: Member): void {
  if (subject !== storeId) return;
  throw new Problem(409, 'permanent_owner', 'The subject whose ID a store has is always one of its owners.');
}

export const memberRoutes = [
  route({
    method: 'GET',
    path: '/api/memberships',
    summary: 'List the stores that you work for',
    roles: STAFF,
    response: pageOf(membership),
    async handle({ db, caller }) {
      const key = keyOf(caller);
      const mine = key ? [{ storeId: key.storeId, role: 'staff' } as const] : await membershipsOf(db, caller.id);
      const stores = await storesById(
        db,
        mine.map(({ storeId }) => storeId),
      );
      return { items: mine.map((it) => ({ ...foundAt(it.storeId, stores.get(it.storeId)), ...it })), next: null };
    },
  }),
  route({
    method: 'GET',
    path: '/api/stores/:id/members',
    summary: "List a store's owners and staff. The first is the subject whose ID the store has.",
    roles: OWNERS,
    params: storeParams,
    response: pageOf(memberView),
    async handle(request) {
      const { db, params } = request;
      await requireStoreRole(request, params.id, 'owner');
      foundAt(params.id, await findStore(db, params.id));
      return {
        items: [{ subject: params.id, role: 'owner' } as const, ...(await membersOf(db, params.id))],
        next: null,
      };
    },
  }),
  route({
    ...memberPath,
    method: 'PUT',
    summary: 'Add someone to a store by the subject of their token, or change their role',
    body: z.object({ role: memberRole }),
    response: memberView,
    async handle(request) {
      const {
        params: { id: storeId, subject },
        body: { role },
        transact,
      } = request;
      await requireStoreRole(request, storeId, 'owner');
      if (role !== 'owner') refuseIfFounder({ storeId, subject });
      await transact(storeKey(storeId), async (tx) => {
        foundAt(storeId, await findStore(tx, storeId));
        if (subject === storeId) return;
        const others = (await membersOf(tx, storeId)).filter((member) => member.subject !== subject);
        if (others.length >= MAX_MEMBERS)
          throw new Problem(409, 'too_many_members', `A store can add ${MAX_MEMBERS} members. Remove one first.`);
        await saveMember(tx, { storeId, subject }, role);
      });
      return { subject, role };
    },
  }),
  route({
    ...memberPath,
    method: 'DELETE',
    summary: 'Remove a member, which also ends their ticket streams. Anyone may remove themselves.',
    async handle(request) {
      const {
        caller,
        params: { id: storeId, subject },
        transact,
      } = request;
      await requireStoreRole(request, storeId, subject === caller.id ? 'staff' : 'owner');
      refuseIfFounder({ storeId, subject });
      await transact(storeKey(storeId), (tx) => deleteMember(tx, { storeId, subject }));
    },
  }),
];
