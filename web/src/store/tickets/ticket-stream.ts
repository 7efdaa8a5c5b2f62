import { api, apiUrl, followEvents, type Ticket } from '../../api/index.ts';

export interface Follower {
  /** At the start of each connection, with every cancellation that nobody has acknowledged. */
  onConnect: (cancellations: Ticket[]) => void;
  onTicket: (ticket: Ticket) => void;
  onBreak: (cause: unknown) => void;
}

async function readCancellations(storeId: string, signal: AbortSignal, onPage: () => void): Promise<Ticket[]> {
  const tickets: Ticket[] = [];
  let cursor: string | undefined;
  do {
    const url = apiUrl('/api/tickets', { storeId, unacknowledged: 'true', cursor });
    const { items, next } = await (await api.fetch(url, { signal })).json();
    tickets.push(...items);
    cursor = next ?? undefined;
    onPage();
  } while (cursor);
  return tickets;
}

export const followTickets = (storeId: string, follower: Follower, stop: AbortSignal): Promise<void> =>
  followEvents(
    apiUrl('/api/tickets/stream', { storeId }),
    {
      // The stream has its position by now. So a cancellation is in this list, or comes in the stream, or both.
      onConnect: async (signal, isAlive) => follower.onConnect(await readCancellations(storeId, signal, isAlive)),
      onEvent: (ticket) => follower.onTicket(ticket as Ticket),
      onBreak: follower.onBreak,
    },
    stop,
  );
