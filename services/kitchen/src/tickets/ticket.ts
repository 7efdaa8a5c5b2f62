import type { Line } from '@tiffin/contracts';

export interface Ticket {
  readonly orderId: string;
  readonly storeId: string;
  readonly state: 'CREATE_PENDING' | 'AWAITING_ACCEPTANCE' | 'REJECTED';
  readonly lines: Line[];
  readonly note: string | null;
}
