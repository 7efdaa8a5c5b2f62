import { createContext, useContext, type ReactNode } from 'react';
import type { Ticket } from '../../api/index.ts';
import { Lines, UnpricedLines } from '../../ui/index.ts';

/** Staff see no money. */
export const ShowsPrices = createContext(false);

export function TicketLines({ lines }: Pick<Ticket, 'lines'>): ReactNode {
  return useContext(ShowsPrices) ? <Lines lines={lines} /> : <UnpricedLines lines={lines} />;
}
