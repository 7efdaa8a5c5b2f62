import { useSettlement } from '../../../test/support/settlement-replicas.ts';

const world = useSettlement();
const PATH = '/api/problems/settlement';

test('an account that cannot transfer needs an operator', async () => {
  await world.control('account', new URLSearchParams({ default_currency: 'usd' }));
  const replica = await world.start();
  await replica.reads(PATH, {
    problems: ['cannot transfer in TIFFIN_CURRENCY: the account settles in another currency'],
  });
});

test('a payout that lacks funds needs an operator, and one that waits for the bank does not', async () => {
  const { replica } = await world.withOneOrder();
  await replica.setTerms('b', { payoutMethod: 'bank', payoutAccount: '110-234' });
  await world.deliver(replica, { storeId: 'b' });
  expect(await replica.get(PATH)).toEqual({ problems: [] });

  await world.control('balance', new URLSearchParams({ available: '0' }));
  expect((await replica.run()).payouts).toMatchObject([{ state: 'PENDING' }, { state: 'PENDING' }]);
  expect(await replica.get(PATH)).toEqual({ problems: ['1 payout waits for funds at Stripe'] });
});

test('exceptions need an operator, and other open items do not', async () => {
  const replica = await world.start();
  await replica.db.run`
    insert into open_items (subject, kind, state)
    values ('ch_1', 'other', 'unexplained'), ('tr_1', 'transfer', 'unknown_transfer'), ('ch_2', 'other', 'open')`;
  expect(await replica.get(PATH)).toEqual({
    problems: ['2 exceptions from reconciliation (see GET /api/settlement/exceptions)'],
  });
});
