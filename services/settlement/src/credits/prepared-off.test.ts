import { pino } from 'pino';
import { orderFacts } from '../../../../test/support/settlement-facts.ts';
import { message, useSettlement } from '../../../../test/support/settlement-replicas.ts';

const world = useSettlement();

test('with prepared transactions off, it warns, refuses a large credit by name and takes a small one', async () => {
  // The test server has them on, so this database gets a current_setting that says otherwise.
  const { db } = await world.start();
  await db.run`create function public.current_setting(text) returns text language sql as $$ select '0' $$`;
  await db.run`alter database tiffin_settlement set search_path = public, pg_catalog`;
  await world.stopAll();

  const warnings = [];
  const log = pino({ level: 'warn' }, { write: (line) => warnings.push(line) });
  const replica = await world.start({ TIFFIN_TWO_PHASE_FROM: '5000' }, log);
  expect(warnings).toContainEqual(expect.stringContaining('max_prepared_transactions = 0'));

  await replica.setTerms('a');
  const order = orderFacts();
  const capture = { orderId: order.orderId, amount: order.total, at: order.placedAt };
  await replica.receive([message('payment', 'PaymentCaptured', capture), message('order', 'OrderDelivered', order)]);
  const credit = (amount) => replica.post('/credits', { storeId: 'a', consumerId: 'c', amount, reason: 'Late' });
  await expect(credit(5000)).rejects.toThrow(/409 .*two_phase_unavailable.*max_prepared_transactions/);
  expect(await credit(4999)).toMatchObject({ state: 'PENDING', mechanism: 'saga' });
});
