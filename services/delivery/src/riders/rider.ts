import { Problem } from '@tiffin/kit';
import { z } from 'zod';

export const standing = z.enum(['active', 'suspended']);

export interface Rider {
  readonly id: string;
  /** A suspended rider is never available. */
  readonly standing: z.infer<typeof standing>;
  readonly available: boolean;
  /** The delivery that the rider has now. */
  readonly orderId: string | null;
}

export function refuseIfSuspended(rider: Rider | undefined): void {
  if (rider?.standing === 'suspended')
    throw new Problem(409, 'rider_suspended', `The rider ${rider.id} is suspended, until an operator reinstates them.`);
}
