export interface Refund {
  /** The order service's ID for a refund that it asked for, or else one made here. */
  readonly id: string;
  /** `release` gives back what is left of a capture that is no longer wanted. */
  readonly cause: 'request' | 'release';
  readonly amount: number;
  status: 'wanted' | 'sent' | 'pending' | 'succeeded' | 'failed';
  /** The authorization whose capture it draws on, from the time it is sent. */
  revision?: number;
  processorId?: string;
  failure?: string;
  /** It may have changed at the processor since it was last read. */
  stale?: boolean;
  /** It failed, and an operator has asked for another in its place. */
  retried?: true;
}

export function isUnfinished({ status }: Refund): boolean {
  return status === 'wanted' || status === 'sent' || status === 'pending';
}

/** Whether its amount is spoken for at the processor, or may be. */
export function drawsOnCapture({ status }: Refund): boolean {
  return status === 'sent' || status === 'pending' || status === 'succeeded';
}

export function sumOf(refunds: readonly Refund[]): number {
  return refunds.reduce((sum, { amount }) => sum + amount, 0);
}
