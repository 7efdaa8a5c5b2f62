import { useQueries, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, apiUrl, isFailing, readPage, type ApiUrl, type ItemOf, type ListPath } from '../../api/index.ts';
import { Empty, listOf, Loaded, Loading } from '../../ui/index.ts';

/** A service that is down may drop out of the API's description, and must not drop out of these pages. */
const seen = new Set<string>();

async function readServices(): Promise<string[]> {
  const { paths } = await api.get(apiUrl('/api/openapi.json'));
  for (const path of Object.keys(paths)) {
    const name = /^\/api\/dead-letters\/([^/]+)$/.exec(path)?.[1];
    if (name) seen.add(name);
  }
  return [...seen].sort();
}

export const useServices = (): UseQueryResult<string[]> =>
  useQuery({
    queryKey: ['services'],
    queryFn: readServices,
    staleTime: 30_000,
    refetchInterval: ({ state }) => (state.error ? 2000 : 30_000),
  });

export type Owned<Item> = Item & { service: string };

interface CombinedList<Item> {
  services: UseQueryResult<string[]>;
  items: Owned<Item>[];
  /** The services that have answered, that fail, that have yet to do either, and that have a further page. */
  answered: string[];
  failing: string[];
  awaited: string[];
  longer: string[];
}

/** One list from each service, each read by itself, so that none waits for another. */
export function useEveryService<P extends ListPath>(urlOf: (service: string) => ApiUrl<P>): CombinedList<ItemOf<P>> {
  const services = useServices();
  const names = services.data ?? [];
  const results = useQueries({
    queries: names.map(urlOf).map((url) => ({
      queryKey: [url],
      queryFn: () => readPage(url),
      refetchInterval: 3000,
    })),
  });
  const lists = results.map((result, index) => ({
    service: names[index] ?? '',
    failing: isFailing(result),
    page: result.data,
  }));
  const where = (test: (list: (typeof lists)[number]) => unknown): string[] =>
    lists.filter(test).map(({ service }) => service);
  return {
    services,
    items: lists.flatMap(({ service, page }) => page?.items.map((item) => ({ ...item, service })) ?? []),
    answered: where(({ page, failing }) => page && !failing),
    failing: where(({ failing }) => failing),
    awaited: where(({ page, failing }) => !page && !failing),
    longer: where(({ page }) => page?.next),
  };
}

export function NoAnswer({ from }: { from: string[] }): ReactNode {
  return (
    from.length > 0 && (
      <p className="note warn" role="alert">
        No answer from {listOf(from)}. That part is missing or out of date.
      </p>
    )
  );
}

interface LoadedFromAllProps {
  list: CombinedList<unknown>;
  empty: string;
  children: ReactNode;
}

/** The loading, error and empty states of such a list. It is called empty only if every service says so. */
export function LoadedFromAll({ list, empty, children }: LoadedFromAllProps): ReactNode {
  const { services, items, answered, failing, awaited, longer } = list;
  const isWhole = failing.length + awaited.length === 0;
  function body(): ReactNode {
    if (items.length > 0) return children;
    if (answered.length > 0) return <Empty>{isWhole ? empty : 'None in the services that have answered.'}</Empty>;
    return awaited.length > 0 && <Loading />;
  }
  return (
    <Loaded query={services}>
      {() => (
        <>
          <NoAnswer from={failing} />
          {body()}
          {answered.length > 0 && awaited.length > 0 && <small>Waiting for {listOf(awaited)}…</small>}
          {longer.length > 0 && <small>There are more in {listOf(longer)} than are shown.</small>}
        </>
      )}
    </Loaded>
  );
}
