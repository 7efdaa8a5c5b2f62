export interface Payout {
  id: string;
  storeId: string;
  destination: string;
  amount: number;
  reversed: number;
  repaid: number;
  kept: number;
  state: string;
  failure: string | null;
  failureMessage: string | null;
  failureRequestId: string | null;
  createdAt: string;
}

export interface RunSummary {
  id: string;
  state: 'RUNNING' | 'DONE';
  stage: string;
  night: string | null;
  cutoff: string;
  deferredOrders: number;
  startedAt: string;
  endedAt: string | null;
}

export interface Run extends RunSummary {
  payouts: Payout[];
}
