import { amount, line, orderState } from '@tiffin/contracts';
import { z } from 'zod';
import { stageOf, type Order } from './order.ts';

export const orderView = z.object({
  id: z.string(),
  state: orderState,
  stage: z.string().describe('What to tell the customer'),
  reason: z.string().nullable(),
  storeId: z.string(),
  consumerId: z.string(),
  lines: z.array(line),
  subtotal: amount,
  deliveryFee: amount,
  discount: amount,
  total: amount,
  address: z.string().nullable(),
  note: z.string().nullable(),
  placedAt: z.date(),
});

export const viewOf = (order: Order): z.input<typeof orderView> => ({ ...order, stage: stageOf(order) });
