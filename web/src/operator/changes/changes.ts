import { v4 as uuid } from 'uuid';
import { api, isRefusal, type ApiUrl, type BodyArgument, type PathWith } from '../../api/index.ts';
import { tabState } from '../../session/tab-state.ts';

/** Something that the operator changed in this tab, and that the read model may not show yet. */
export interface Change {
  key: string;
  kind: 'order' | 'run';
  id: string;
  /** By the server's clock, a time before which all its effects were committed. Null while some are to come. */
  doneBy: number | null;
}

const KEPT = 200;

const changes = tabState<Change[]>('tiffin.operator.changes', []);

export function noteChange(kind: Change['kind'], id: string): string {
  const key = uuid();
  changes.set([...changes.get(), { key, kind, id, doneBy: null }].slice(-KEPT));
  return key;
}

export const noteDone = (key: string, doneBy: number): void =>
  changes.set(changes.get().map((change) => (change.key === key ? { ...change, doneBy } : change)));

const forget = (key: string): void => changes.set(changes.get().filter((change) => change.key !== key));

/** Posts a change to an order. Unless it is refused, it counts as made, even if no answer comes. */
export async function changeOrder<P extends PathWith<'post'>>(
  orderId: string,
  url: ApiUrl<P>,
  ...body: BodyArgument<P, 'post'>
): Promise<void> {
  const sending = noteChange('order', orderId);
  let refused = false;
  try {
    await api.post(url, ...body);
  } catch (error) {
    refused = isRefusal(error);
    throw error;
  } finally {
    // What was read while the request was under way says nothing about it, so the watch starts again.
    if (!refused) noteChange('order', orderId);
    forget(sending);
  }
}

export const useChanges = (): Change[] => changes.use((all) => all);

/** The changes that an answer of the read model may lack. */
export function useChangesAfter(asOf: string | undefined): Change[] {
  const all = useChanges();
  return asOf ? all.filter(({ doneBy }) => doneBy === null || doneBy > Date.parse(asOf)) : [];
}
