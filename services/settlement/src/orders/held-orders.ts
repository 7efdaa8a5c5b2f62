import { holdReason, id, orderId } from '@tiffin/contracts';
import { namedObject, page, pageOf, pageQuery, route } from '@tiffin/kit';
import { MAX as LAST_ID } from 'uuid';
import { OWNERS, requireStoreRole } from '@tiffin/store-access';
import { z } from 'zod';

const heldOrder = namedObject('HeldOrder', {
  orderId,
  holds: z.array(holdReason),
  reason: z.string().nullable().describe("For an operator's hold, the reason given"),
  heldAmount: z.int().describe('Its net, or without terms the amount before commission. 0 if it has been paid.'),
});

export const heldOrders = route({
  method: 'GET',
  path: '/api/settlement/stores/:id/held-orders',
  summary: "List a store's orders that are on hold, newest first",
  roles: OWNERS,
  params: z.object({ id }),
  query: pageQuery(orderId),
  response: pageOf(heldOrder),
  async handle(request) {
    const {
      db,
      params,
      query: { cursor = LAST_ID, limit },
    } = request;
    await requireStoreRole(request, params.id, 'owner');
    const orders = await db.all<z.infer<typeof heldOrder>>`
      select order_id, holds, settlement -> 'facts' ->> 'hold' as reason, held_amount from settlements
      where store_id = ${params.id} and hold_reason is not null and order_id < ${cursor}
      order by order_id desc limit ${limit + 1}`;
    return page(orders, limit, (row) => row.orderId);
  },
});
