import { intentsOf, withFaults } from '../support/card-processor.ts';
import { eventually } from '../support/eventually.ts';
import { openShop, sagasEnded } from '../support/shop.ts';
import { isReady, kill, operator, part, reads, sql } from '../support/stack.ts';

const oneIntent = (status) => [{ status, amount: 23_000 }];

/**
 * Leaves ten sagas waiting for a part that is frozen. First they wait at the pivot, since the processor makes each
 * PaymentIntent and drops its answers. Then the part is frozen, the answers flow, and the sagas go on until they need it.
 */
function stallSagasAt(name, shop) {
  return withFaults({ dropReplies: 1_000_000 }, async () => {
    const ids = (await Promise.all(Array.from({ length: 10 }, () => shop.place()))).map(({ id }) => id);
    for (const id of ids)
      await eventually(async () => expect(await intentsOf(id)).toMatchObject(oneIntent('requires_confirmation')));
    for (const id of ids) expect((await operator.get(`/api/payments/${id}`)).state).toBe('PENDING');
    process.kill(part(name).pid, 'SIGSTOP');
    return ids;
  });
}

test.each(['connect', 'order', 'kitchen', 'payment'])(
  'killing %s in the middle of sagas loses nothing',
  async (name) => {
    const shop = await openShop({ stock: 100 });
    // Makes the Customer, whose answer would otherwise be dropped before any PaymentIntent is asked for.
    await shop.approved({ lines: [{ itemId: 'tea', quantity: 1 }] });

    const ids = await stallSagasAt(name, shop);
    try {
      if (name !== 'payment') for (const id of ids) await reads(`/api/payments/${id}`, { state: 'AUTHORIZED' });
      expect(await sql('order', 'select from kit.sagas where key = any($1) and ended_at is null', [ids])).toHaveLength(
        ids.length,
      );
    } finally {
      await kill(name);
    }

    for (const id of ids) {
      await sagasEnded(id);
      await reads(`/api/orders/${id}`, { state: 'APPROVED' });
      expect((await operator.get(`/api/tickets/${id}`)).state).toBe('AWAITING_ACCEPTANCE');
      expect(await intentsOf(id)).toMatchObject(oneIntent('requires_capture'));
    }
    expect(await shop.left()).toMatchObject({ available: 80, reserved: 0 });
    if (name !== 'connect') await isReady(name);
  },
);
