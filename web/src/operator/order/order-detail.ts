export interface Refund {
  id: string;
  amount: number;
  state: 'REQUESTED' | 'DENIED' | 'APPROVED' | 'SUCCEEDED' | 'FAILED';
  points?: number;
  /** It was made by hand at the card processor. */
  adopted?: true;
  fault: string | null;
  reason: string | null;
}

export interface Order {
  id: string;
  state: string;
  stage: string;
  reason: string | null;
  storeId: string;
  consumerId: string;
  lines: { itemId: string; name: string; price: number; quantity: number }[];
  deliveryFee: number;
  discount: number;
  points: number;
  total: number;
  refunds: Refund[];
  address: string | null;
  note: string | null;
  placedAt: string;
}

export interface SagaStep {
  step: string;
  action: 'run' | 'undo' | 'abort';
  sentAt: string;
  answeredAt?: string;
  refusal?: string;
}

export interface Saga {
  id: string;
  name: string;
  phase: string;
  startedAt: string;
  endedAt: string | null;
  history: SagaStep[];
}

export interface Settlement {
  state: string;
  holdReason: string | null;
  holds: string[];
  fault: string | null;
  commission: number | null;
  vat: number | null;
  net: number | null;
  netAfterRefunds: number | null;
}

export type Part = 'order' | 'sagas' | 'payment' | 'ticket' | 'delivery' | 'settlement';

/** A part is null where its owner has nothing yet, or is among the `unavailable`. */
export interface OrderDetail {
  orderId: string;
  asOf: string;
  order: Order | null;
  sagas: Saga[] | null;
  payment: { state: string; authorized: number; captured: number; refunded: number } | null;
  ticket: { state: string; acceptBy: string | null; readyAt: string | null } | null;
  delivery: { state: string; riderId: string | null } | null;
  settlement: Settlement | null;
  unavailable: Part[];
}
