import { eventually } from '../support/eventually.ts';
import { openShop } from '../support/shop.ts';
import { sql, unique, whileFrozen } from '../support/stack.ts';

test('a customer has at most 100 undecided orders, which stops neither a repeat nor anyone else', async () => {
  const [shop, other] = await Promise.all([openShop(), openShop()]);
  const body = shop.checkout({ lines: [{ itemId: 'tea', quantity: 1 }], paymentMethod: 'pm_card_chargeDeclined' });
  // A busy machine may shed a part of the burst, which is then sent again with its key.
  const send = (key = unique('key')) =>
    eventually(async () => {
      const answer = await shop.customer.send('POST', '/api/orders', body, { 'idempotency-key': key });
      expect(answer.status).not.toBe(503);
      return answer;
    });
  await shop.menuIsCopied();

  await whileFrozen('sandbox', async () => {
    const first = await send('first');
    const answers = await Promise.all(Array.from({ length: 104 }, () => send()));
    const refused = answers.filter(({ status }) => status !== 202);
    expect(refused.map((answer) => [answer.status, answer.body.code, answer.headers.get('retry-after')])).toEqual(
      Array(5).fill([429, 'too_many_undecided_orders', '2']),
    );
    expect(await send('first')).toMatchObject({ status: 202, body: { id: first.body.id } });
    await other.place();
  });

  await eventually(async () => expect((await send()).status).toBe(202));
  const undecided = `select from orders where consumer_id = $1 and state <> 'REJECTED'`;
  await eventually(async () => expect(await sql('order', undecided, [shop.customer.id])).toEqual([]));
});
