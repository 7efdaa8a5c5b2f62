import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { apiUrl, followEvents, usePaged, type ApiUrl, type Order, type PagedList } from '../../api/index.ts';

/** Without the ID, someone who is also an operator would get everyone's orders. */
const urlOf = (consumerId: string): ApiUrl<'/api/orders'> => apiUrl('/api/orders', { consumerId, limit: 12 });

/** Newest first. `useOrderNews` keeps it fresh. */
export const useMyOrders = (consumerId: string, everyMs: number | false = false): PagedList<Order> =>
  usePaged(urlOf(consumerId), { everyMs });

/** Events that come this close together cause one reading. */
const DEBOUNCE_MS = 10;

/** Reads the customer's orders again whenever one has changed. Says whether that works now, or the caller has to poll. */
export function useOrderNews(consumerId: string): boolean {
  const client = useQueryClient();
  const [isLive, setLive] = useState(false);
  useEffect(() => {
    let following = new AbortController();
    let debounce: number | undefined;
    // A reading that is under way may be from before the change.
    const list = { queryKey: [urlOf(consumerId)] };
    const readAgain = (): Promise<void> => client.cancelQueries(list).then(() => client.refetchQueries(list));
    function onEvent(): void {
      clearTimeout(debounce);
      debounce = window.setTimeout(() => void readAgain(), DEBOUNCE_MS);
    }
    // A browser has six connections for all its tabs, so a hidden one gives up its stream.
    function followIfVisible(): void {
      following.abort();
      following = new AbortController();
      if (document.hidden) return;
      const listener = { onConnect: () => setLive(true), onEvent, onBreak: () => setLive(false) };
      void followEvents(apiUrl('/api/orders/stream', { consumerId }), listener, following.signal);
    }
    followIfVisible();
    document.addEventListener('visibilitychange', followIfVisible);
    return () => {
      document.removeEventListener('visibilitychange', followIfVisible);
      following.abort();
      clearTimeout(debounce);
    };
  }, [client, consumerId]);
  return isLive;
}
