import type { ApiKeys, Caller } from '@tiffin/kit';

export const KEY_PREFIX = 'tiffin_sk_';
export const KEY_ROLE = 'store_key';

interface StoreKey {
  readonly id: string;
  readonly storeId: string;
}

type FindKey = (...question: Parameters<ApiKeys['holderOf']>) => Promise<StoreKey | null | undefined>;

/** A key's holder is named `STORE/KEY`. Neither ID can have a slash. */
export const keysFoundBy = (find: FindKey): ApiKeys => ({
  prefix: KEY_PREFIX,
  role: KEY_ROLE,
  async holderOf(...question) {
    const key = await find(...question);
    return key ? `${key.storeId}/${key.id}` : null;
  },
});

/** The key that the caller has shown, if they have. */
export function keyOf(caller: Caller): StoreKey | undefined {
  if (caller.role !== KEY_ROLE) return undefined;
  const [storeId = '', id = ''] = caller.id.split('/');
  return { storeId, id };
}
