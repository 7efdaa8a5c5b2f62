import { randomUUID } from 'node:crypto';
import { asOperator, operatorToken, serving, tokenSettings } from '../../packages/kit/test/as-operator.ts';
import { eventually, useTestService } from '../../packages/kit/test/test-service.ts';
import kitchen from '../../services/kitchen/src/index.ts';
import { confirmTicket } from '../../services/kitchen/src/tickets/create-ticket.ts';
import { insertTicket, loadTicket } from '../../services/kitchen/src/tickets/ticket-table.ts';
import { newTicket } from '../../services/kitchen/src/tickets/ticket.ts';
import { TEN_DAYS, shiftClock } from '../support/shift-clock.ts';

const startService = useTestService('kitchen');
const start = (settings) => startService(kitchen.definition, { ...tokenSettings, ...settings });
afterEach(() => shiftClock(0));

async function offerTicket({ db }) {
  const orderId = randomUUID();
  await db.transact(orderId, async (tx) => {
    await insertTicket(tx, newTicket({ orderId, storeId: 'a', consumerId: 'b' }));
    await confirmTicket(tx, { orderId });
  });
  return orderId;
}

test('the ticket stream flows on after a step back', async () => {
  const replica = await start();
  await serving(replica, async (url) => {
    const headers = { authorization: `Bearer ${operatorToken}` };
    const { body } = await fetch(`${url}/api/tickets/stream?storeId=a`, { headers });
    let text = '';
    body.pipeTo(new WritableStream({ write: (chunk) => void (text += Buffer.from(chunk).toString()) })).catch(() => {});
    for (const ms of [0, -3_600_000]) {
      shiftClock(ms);
      const orderId = await offerTicket(replica);
      await eventually(() => expect(text).toContain(orderId));
    }
  });
});

test('a ticket that is offered while the clock is ahead still times out', async () => {
  const replica = await start({ TIFFIN_ACCEPT_TIMEOUT: '1s' });
  shiftClock(TEN_DAYS);
  const orderId = await offerTicket(replica);
  shiftClock(0);
  await eventually(async () => expect(await loadTicket(replica.db, orderId)).toMatchObject({ state: 'CANCELED' }));
});

test('a waiting ticket can be accepted while the clock is ahead for a moment, and is ready at the true time', async () => {
  const replica = await start();
  const orderId = await offerTicket(replica);
  shiftClock(TEN_DAYS);
  const accepted = await asOperator(replica, `/api/tickets/${orderId}/accept`, { readyInMinutes: 0 });
  shiftClock(0);
  expect(accepted).toMatchObject({ status: 200, state: 'ACCEPTED' });
  expect(Date.parse(accepted.readyAt)).toBeLessThan(Date.now() + 60_000);
});
