import { useQuery } from '@tanstack/react-query';
import { api, isFailing, type ApiUrl, type ItemOf, type ListPath } from '../../api/index.ts';

const EVERY_MS = 2000;
/** A service that hangs, or a network that drops everything, shows as failing after this long. */
const PATIENCE_MS = 5000;

export interface LivePage<Item> {
  url: string;
  /** The last that was read. */
  page: { items: Item[]; next: string | null } | undefined;
  readAt: number;
  failing: boolean;
}

/** One page of a list, read again and again. */
export function useLivePage<P extends ListPath>(url: ApiUrl<P>): LivePage<ItemOf<P>> {
  async function read(): Promise<LivePage<ItemOf<P>>['page']> {
    const response = await api.fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return (await response.json()) as LivePage<ItemOf<P>>['page'];
  }
  const query = useQuery({ queryKey: [url, 'live'], queryFn: read, refetchInterval: EVERY_MS, gcTime: 0 });
  return { url, page: query.data, readAt: query.dataUpdatedAt, failing: isFailing(query) };
}
