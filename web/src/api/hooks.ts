import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type { UseMutationResult, UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api } from './client.ts';
import { onAnswer } from './connection.ts';
import { hasCode, isNotFound } from './problem.ts';
import { withQuery, type Answer, type ApiUrl, type PathWith } from './url.ts';

interface Polling<Every = number | false> {
  /** Default 2000; `false` reads once. A hidden tab does not poll. */
  everyMs?: Every;
}

export function useApi<P extends PathWith<'get'>>(
  url: ApiUrl<P>,
  { everyMs = 2000, enabled }: Polling & { enabled?: boolean } = {},
): UseQueryResult<Answer<P>> {
  return useQuery({ queryKey: [url], queryFn: () => api.get(url), refetchInterval: everyMs, enabled });
}

/** Like `useApi`, with null for something that does not exist. How often it polls may depend on what it has read. */
export function useOptional<P extends PathWith<'get'>>(
  url: ApiUrl<P>,
  { everyMs = 2000 }: Polling<number | false | ((read: Answer<P> | null | undefined) => number | false)> = {},
): UseQueryResult<Answer<P> | null> {
  const queryFn = (): Promise<Answer<P> | null> =>
    api.get(url).catch((error: unknown) => (isNotFound(error) ? null : Promise.reject(error)));
  return useQuery({
    queryKey: [url, 'optional'],
    queryFn,
    refetchInterval: ({ state }) => (typeof everyMs === 'function' ? everyMs(state.data) : everyMs),
  });
}

/** The time of the last failure outlasts a new attempt, which `error` does not. */
export const isFailing = ({ errorUpdatedAt, dataUpdatedAt }: UseQueryResult): boolean => errorUpdatedAt > dataUpdatedAt;

interface Page<Item = unknown> {
  items: Item[];
  next: string | null;
}

/** The paths that answer with a page of a list. */
export type ListPath = { [P in PathWith<'get'>]: Answer<P> extends Page ? P : never }[PathWith<'get'>];
export type ItemOf<P extends ListPath> = Answer<P> extends Page<infer Item extends object> ? Item : never;

export const readPage = <P extends ListPath>(url: ApiUrl<P>): Promise<Answer<P> & Page<ItemOf<P>>> =>
  api.get(url) as Promise<Answer<P> & Page<ItemOf<P>>>;

export interface PagedList<Item, FirstPage = unknown> {
  /** The items of every page read so far. */
  data: Item[] | undefined;
  /** For what a list says besides its items, such as `asOf`. */
  firstPage: FirstPage | undefined;
  error: Error | null;
  errorUpdateCount: number;
  refetch: () => Promise<unknown>;
  /** Undefined on the last page. */
  more: (() => Promise<unknown>) | undefined;
}

/** For a list that does not poll, after a reading has failed. */
const RETRY_MS = 2000;

export function usePaged<P extends ListPath>(
  url: ApiUrl<P>,
  { everyMs = 2000 }: Polling = {},
): PagedList<ItemOf<P>, Answer<P>> {
  const { data, error, errorUpdateCount, refetch, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: [url, 'paged'],
    queryFn: ({ pageParam }) => readPage(withQuery(url, { cursor: pageParam })),
    initialPageParam: '',
    getNextPageParam: (page) => page.next,
    // Each poll reads every page, so a long list polls less often.
    refetchInterval: ({ state }) =>
      (everyMs || (state.error ? RETRY_MS : 0)) * (state.data?.pages.length ?? 1) || false,
  });
  const items = data?.pages.flatMap((page: Page<ItemOf<P>>) => page.items);
  const more = hasNextPage ? fetchNextPage : undefined;
  return { data: items, firstPage: data?.pages[0], error, errorUpdateCount, refetch, more };
}

const TIME_TO_READ_MS = 5000;

/**
 * A change. It stays pending until what is on the screen has been read again.
 * The error that Tiffin cannot be reached goes once it can, and there has been time to read it.
 */
export function useAction<Input = void, Result = unknown>(
  action: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  const client = useQueryClient();
  const mutation = useMutation({ mutationFn: action, onSuccess: () => client.invalidateQueries() });
  const { error, reset } = mutation;
  useEffect(() => {
    if (!hasCode(error, 'unreachable')) return undefined;
    const shownAt = performance.now();
    return onAnswer(() => {
      if (performance.now() - shownAt > TIME_TO_READ_MS) reset();
    });
  }, [error, reset]);
  return mutation;
}
