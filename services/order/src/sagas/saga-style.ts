import { setting } from '@tiffin/kit';
import { z } from 'zod';

export const sagaStyle = z.enum(['orchestration', 'choreography']);
export type SagaStyle = z.infer<typeof sagaStyle>;

/** Each order keeps the style that it was placed with, and every service always serves both. */
export const styleOfNewOrders = setting(
  {
    /** @setting Or `choreography`. It decides how new orders are created. */
    TIFFIN_ORDER_SAGA: sagaStyle.default('orchestration'),
  },
  (values) => values.TIFFIN_ORDER_SAGA,
);
