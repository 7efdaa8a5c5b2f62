// Making something whose secret is in the first answer alone, when that answer may be lost.
import { skipToken, useQuery, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { v4 as uuid } from 'uuid';
import { isNotFound, isRefusal } from '../../api/index.ts';
import { stateUntilSignOut } from '../../session/personal-state.ts';

interface SecretSource {
  /** Of the list that it joins. */
  url: string;
  /** `text` is a key's name or a webhook's address. A repeat with the same key may get no secret. */
  make: (text: string, idempotencyKey: string) => Promise<{ id: string; secret: string | null }>;
  remove: (id: string) => Promise<unknown>;
}

interface Attempt {
  text: string;
  key: string;
}

interface Made {
  id: string;
  text: string;
  secret: string;
}

export interface NewSecret {
  made: Made | undefined;
  /** The text of an attempt that got no answer. */
  unanswered: string | undefined;
  make: (text: string) => Promise<void>;
  /** Repeats the unanswered attempt. What that had made is replaced, if its secret cannot be had. */
  retry: () => Promise<void>;
  /** Forgets the secret, or the unanswered attempt. */
  dismiss: () => void;
  remove: (id: string) => Promise<void>;
}

/** By the list's URL. They outlast a reload, and hold no secret. */
const attempts = stateUntilSignOut<Record<string, Attempt | undefined>>('tiffin.secret-attempts', {});

export function useNewSecret({ url, make, remove }: SecretSource): NewSecret {
  const client = useQueryClient();
  // The cache is in memory and is this user's own. So the secret outlasts a look at the tickets, and not a reload.
  const queryKey = ['new secret', url];
  const { data: made } = useQuery<Made | null>({ queryKey, queryFn: skipToken, gcTime: Infinity });
  const attempt = attempts.use((all) => all[url]);
  const [isFirstTry, setFirstTry] = useState(false);
  const show = (it: Made | null): unknown => client.setQueryData(queryKey, it);
  const keep = (it?: Attempt): void => attempts.set({ ...attempts.get(), [url]: it });

  /** Gives the ID of what was made earlier, if the answer has no secret. */
  async function send({ text, key }: Attempt): Promise<string | undefined> {
    keep({ text, key });
    const { id, secret } = await make(text, key);
    if (secret === null) return id;
    show({ id, text, secret });
    keep(undefined);
    return undefined;
  }

  return {
    made: made ?? undefined,
    unanswered: isFirstTry ? undefined : attempt?.text,
    async make(text) {
      setFirstTry(true);
      try {
        await send({ text, key: uuid() });
      } catch (error) {
        if (!isRefusal(error)) return;
        keep(undefined);
        throw error;
      } finally {
        setFirstTry(false);
      }
    },
    async retry() {
      if (!attempt) return;
      try {
        const useless = await send(attempt);
        if (useless === undefined) return;
        await remove(useless);
      } catch (error) {
        // It went through, and has been removed from the list since.
        if (!isNotFound(error)) throw error;
      }
      await send({ ...attempt, key: uuid() });
    },
    dismiss() {
      show(null);
      keep(undefined);
    },
    async remove(id) {
      await remove(id);
      if (id === made?.id) show(null);
    },
  };
}
