import { useEffect, useEffectEvent, useState } from 'react';
import { hasCode, type Ticket } from '../../api/index.ts';
import { boardOf, withCancellations, withTicket, type KnownTickets } from './board.ts';
import { followTickets, type Follower } from './ticket-stream.ts';

export interface Board {
  /** Undefined until the stream has begun. */
  tickets: Ticket[] | undefined;
  isCutOff: boolean;
  /** How often the stream has begun. An error from before the last time may no longer be true. */
  connections: number;
  /** Shows the answer to an action at once, unless the stream has been quicker. */
  replace: (before: Ticket, after: Ticket) => void;
}

/** `onRefused` is called whenever the stream says that the user is not a member. */
export function useBoard(storeId: string, onRefused: () => unknown): Board {
  const noteRefusal = useEffectEvent(onRefused);
  const [known, setKnown] = useState<KnownTickets>(new Map());
  const [connections, setConnections] = useState(0);
  const [isCutOff, setCutOff] = useState(false);

  useEffect(() => {
    const stop = new AbortController();
    const follower: Follower = {
      onConnect(cancellations) {
        setKnown((all) => withCancellations(all, cancellations));
        setConnections((count) => count + 1);
        setCutOff(false);
      },
      onTicket: (ticket) => setKnown((all) => withTicket(all, ticket)),
      onBreak(cause) {
        setCutOff(true);
        if (hasCode(cause, 'forbidden')) noteRefusal();
      },
    };
    void followTickets(storeId, follower, stop.signal);
    return () => stop.abort();
  }, [storeId]);

  return {
    tickets: connections > 0 ? boardOf(known) : undefined,
    isCutOff,
    connections,
    replace: (before, after) => setKnown((all) => (all.get(before.orderId) === before ? withTicket(all, after) : all)),
  };
}
