import { changeTo, storedJson, type Change, type Decision } from 'tiffin/kit';
import { z } from 'zod';

export const storedTerms = storedJson('terms', z.object({ amount: z.int(), refundable: z.boolean().default(true) }));

export interface Deposit {
  readonly state: 'DUE' | 'TAKING' | 'TAKEN' | 'DECLINED' | 'WAIVED';
}

export function waive(deposit: Deposit): Decision<Change<Deposit>, 'too_late'> {
  if (deposit.state === 'TAKING' || deposit.state === 'TAKEN') return { refuse: 'too_late' };
  return changeTo({ ...deposit, state: 'WAIVED' });
}
