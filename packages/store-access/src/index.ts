// For every service but the kitchen, which reads its own tables. Nothing is cached, so a removal counts at once.
import { storeKeyByDigest, storeMember } from '@tiffin/contracts';
import { keysFoundBy } from './keys.ts';
import { rolesFoundBy } from './roles.ts';

export { keyOf, keysFoundBy, KEY_PREFIX } from './keys.ts';
export { OWNERS, rolesFoundBy, STAFF } from './roles.ts';

/** A service's `apiKeys`. */
export const storeKeys = keysFoundBy((service, digest, trace) =>
  service.peers.ask(storeKeyByDigest, { digest }, trace),
);

/** These may ask the kitchen, so call them before `transact`. */
export const { hasStoreRole, requireStoreRole } = rolesFoundBy(({ service, trace }, member) =>
  service.peers.ask(storeMember, member, trace),
);
