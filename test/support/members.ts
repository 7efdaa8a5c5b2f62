import { as, unique, withKey } from './stack.ts';

/** Adds someone new to the shop's store, and gives their client. */
export async function addMember({ store }, role) {
  const member = as('store', unique(role));
  await store.put(`/api/stores/${store.id}/members/${member.id}`, { role });
  return member;
}

export const addKey = async ({ store }) => withKey(await store.post(`/api/stores/${store.id}/keys`));

export const removeMember = ({ store }, { id }) => store.delete(`/api/stores/${store.id}/members/${id}`);

export const revokeKey = ({ store }, { id }) => store.delete(`/api/stores/${store.id}/keys/${id}`);
