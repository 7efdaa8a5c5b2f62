import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, type ReactNode } from 'react';
import { apiPath, isNotFound, send } from '../../api.ts';
import type { Run } from '../money/run.ts';
import type { OrderDetail } from '../order/order-detail.ts';
import { partsToChange } from '../order/parts-to-change.ts';
import { noteDone, useChanges, type Change } from './changes.ts';

/** A `Date` header drops the milliseconds. */
const DATE_PRECISION_MS = 1000;

async function check({ key, kind, id }: Change): Promise<null> {
  const path = kind === 'run' ? apiPath`/api/settlement/runs/${id}` : apiPath`/api/backoffice/orders/${id}`;
  const response = await send(path).catch((error: unknown) => (isNotFound(error) ? null : Promise.reject(error)));
  if (!response) noteDone(key, 0);
  else if (isDone((await response.json()) as Run | OrderDetail)) {
    noteDone(key, Date.parse(response.headers.get('date') ?? '') + DATE_PRECISION_MS);
  }
  return null;
}

const isDone = (answer: Run | OrderDetail): boolean =>
  'payouts' in answer ? answer.state === 'DONE' : answer.unavailable.length + partsToChange(answer).length === 0;

function Watch({ change }: { change: Change }): ReactNode {
  useQuery({ queryKey: ['change', change.key], queryFn: () => check(change), refetchInterval: 1000, gcTime: 0 });
  return null;
}

/** Asks the owners about each change until it has had all its effects. Draws nothing. */
export function ChangeWatcher(): ReactNode {
  const client = useQueryClient();
  // Otherwise another page would open with what it had read before the change.
  useEffect(
    () =>
      client.getMutationCache().subscribe((event) => {
        if (event.type === 'updated') client.removeQueries({ type: 'inactive' });
      }),
    [client],
  );
  return useChanges()
    .filter(({ doneBy }) => doneBy === null)
    .map((change) => <Watch key={change.key} change={change} />);
}
