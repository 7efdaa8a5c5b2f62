// Faults that an operator meets, each with its finding and, where there is one, the repair that the finding names.
import { jest } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { eventually } from '../../support/eventually.ts';
import { cleanUp } from '../up-process.ts';
import { auditedStack } from './audited-stack.ts';

const stack = await auditedStack();
const { control, intentsOf, onCard, stripe, withFaults } = await import('../../support/card-processor.ts');
const books = await import('./books.ts');
const { credit, ended } = await import('../../support/credits.ts');
const { accepted, cooking, onTheWay, refund, riderOf } = await import('../../support/lifecycle.ts');
const { payOut, payable, runEnded, shopWithTerms, transfersTo } = await import('../../support/settlement.ts');
const { sagasEnded } = await import('../../support/shop.ts');
const { breakWrites, operator, reads, sql, tiffin, unique } = await import('../../support/stack.ts');
const { query } = stack;

const MONTH_AGO = "now() - interval '30 days'";
const isClean = () => eventually(async () => expect(await stack.findings()).toEqual([]), 30);
let shop, other;

beforeAll(async () => {
  [shop, other] = await Promise.all([shopWithTerms(), shopWithTerms()]);
});
afterEach(isClean);
afterAll(() => stack.close().finally(cleanUp));

async function finding(subject, kind) {
  const findings = await stack.findings();
  expect(findings).toContainEqual(expect.objectContaining({ subject, kind }));
  return findings.find((it) => it.subject === subject && it.kind === kind);
}

/** Makes the calls that the finding names, in their order. `body` is for the last. */
async function follow({ repair }, body) {
  const calls = [...repair.matchAll(/(PUT|POST) (\/api[\w/-]+)/g)];
  expect(calls).not.toEqual([]);
  for (const [index, [, method, path]] of calls.entries()) {
    const answer = await operator[method.toLowerCase()](path, index === calls.length - 1 ? body : undefined);
    if (path === '/api/settlement/runs') await runEnded(answer);
  }
}

/** Runs the statement of docs/recovery.md that begins so, with the service's own login. */
function asDocumented(service, beginning, values) {
  const blocks = [...readFileSync('docs/recovery.md', 'utf8').matchAll(/```sql\n([^`]+)```/g)].map(([, text]) => text);
  const statement = blocks.find((text) => text.startsWith(beginning));
  return sql(
    service,
    statement.replace(/:'(\w+)'/g, (_, name) => `'${values[name]}'`),
  );
}

async function settled(placing) {
  const order = await placing;
  await sagasEnded(order.id);
  await isClean();
  return order;
}

const paymentOf = async (id) =>
  (await query('payment', 'select payment from payments where order_id = $1', [id]))[0].payment;
const setPayment = (id, payment) =>
  query('payment', 'update payments set payment = $2 where order_id = $1', [id, payment]);

/** A call that no worker takes. */
const storeOldCall = (service, key, idempotencyKey = key, input = {}) =>
  query(
    service,
    `insert into kit.outside_calls (name, key, idempotency_key, input, trace, created_at)
     values ('retired', $1, $2, $3, '{}', ${MONTH_AGO})`,
    [key, idempotencyKey, input],
  ).then(() => () => query(service, "delete from kit.outside_calls where name = 'retired'"));

describe('owners', () => {
  test('a sale booked to another store, in the ledger and on the statement alike', async () => {
    const { id } = await settled(payable(shop));
    const moveLine = ({ store }) =>
      query('settlement', 'update lines set store_id = $2 where order_id = $1 and rider_id is null', [id, store.id]);
    await query('settlement', "update ledger set owner_id = $2 where order_id = $1 and account = 'stores'", [
      id,
      other.store.id,
    ]);
    await moveLine(other);
    expect((await finding(id, 'ledger_differs')).repair).toContain('docs/recovery.md#correcting-the-ledger');
    await asDocumented('settlement', 'begin', { order: id, store: shop.store.id });
    await moveLine(shop);
  });

  test('a fee booked to another rider', async () => {
    const { id, rider } = await settled(payable(shop));
    const owe = (to) =>
      query('settlement', "update ledger set owner_id = $2 where order_id = $1 and account = 'riders'", [id, to]);
    await owe('someone-else');
    await finding(id, 'ledger_differs').finally(() => owe(rider.id));
  });

  test('a payout account that differs from the terms', async () => {
    await query('settlement', "update stores set payout_account = 'acct_thief' where id = $1", [shop.store.id]);
    const found = await finding(`store ${shop.store.id}`, 'account_differs');
    await follow(found, { commissionBp: 780, payoutAccount: shop.account });
  });

  test('a ticket under another store', async () => {
    const { id } = await settled(shop.approved());
    const move = ({ store }) =>
      query('kitchen', 'update tickets set store_id = $2 where order_id = $1', [id, store.id]);
    await move(other);
    await finding(id, 'owner_differs').finally(() => move(shop));
  });

  test('a credit given to another consumer', async () => {
    await payable(shop);
    const { id } = await credit(shop, 500).then(ended);
    const give = ({ customer }) =>
      query('consumer', 'update credits set consumer_id = $2 where id = $1', [id, customer.id]);
    await give(other);
    await finding(`credit ${id}`, 'owner_differs').finally(() => give(shop));
  });
});

describe('sums', () => {
  test('lines that do not add up to the total, in the order and on the ticket alike', async () => {
    const { id } = await settled(shop.approved());
    const change = "lines = jsonb_set(lines, '{0,price}', $2)";
    const setPrice = (price) =>
      Promise.all([
        query('order', `update orders set ${change} where id = $1`, [id, price]),
        query('kitchen', `update tickets set ${change} where order_id = $1`, [id, price]),
      ]);
    await setPrice(9000);
    const { detail } = await finding(id, 'amounts_differ').finally(() => setPrice(10_000));
    expect(detail).toBe('Its lines add up to 18000, but its subtotal is 20000.');
  });

  test('lines claimed by no payout, which add up to nothing', async () => {
    const { id } = await payable(shop);
    await refund(shop, id, 23_000, 'store');
    await isClean();
    const claim = (by) => query('settlement', 'update lines set payout_id = $2 where order_id = $1', [id, by]);
    await claim(crypto.randomUUID());
    const { detail } = await finding(`store ${shop.store.id}`, 'ledger_differs').finally(() => claim(null));
    expect(detail).toMatch(/is claimed by no payout/);
  });

  test('an entry that balances, and belongs to nothing', async () => {
    await query(
      'settlement',
      `insert into ledger (entry_id, leg, kind, account, amount, booked_at)
       values (9000000, 1, 'sale', 'vat', 5, now()), (9000000, 2, 'sale', 'commission', -5, now())`,
    );
    await finding('entry 9000000', 'ledger_differs').finally(() =>
      query('settlement', 'delete from ledger where entry_id = 9000000'),
    );
  });

  test('checkpoints that are not the sums of their rows', async () => {
    await settled(payable(shop));
    await query('settlement', "insert into balance_checkpoints values ('riders', 'nobody', 5)");
    await query('settlement', "insert into account_checkpoints values ('2020-01-01', 'vat', 0, 5)");
    expect((await finding('payee nobody', 'ledger_differs')).repair).toContain('#rebuilding-the-checkpoints');
    const { detail } = await finding('day 2020-01-01', 'ledger_differs');
    expect(detail).toBe('The credit total of vat is kept as 5, but adds up to 0.');
    await asDocumented('settlement', 'select rebuild_checkpoints', {});
  });

  test('a READY order that is not payable', async () => {
    const { id } = await settled(payable(shop));
    await query('settlement', 'update settlements set payable = false where order_id = $1', [id]);
    await follow(await finding(id, 'settlement_differs'));
  });

  test('a wrong rate that was booked, and is adjusted back once the row is corrected', async () => {
    const { id } = await settled(payable(shop));
    async function setVat(vatBp, net) {
      await query(
        'settlement',
        "update settlements set settlement = jsonb_set(settlement, '{facts,rates,vatBp}', $2) where order_id = $1",
        [id, vatBp],
      );
      await operator.post(`/api/orders/${id}/republish`);
      await reads(`/api/settlement/ledger?orderId=${id}&limit=1`, {
        items: [
          {
            kind: 'adjustment',
            legs: expect.arrayContaining([{ account: 'stores', ownerId: shop.store.id, amount: -net }]),
          },
        ],
      });
    }
    await setVat(2000, -156);
    await setVat(1000, 156);
  });

  test('points that an order never earned its consumer', async () => {
    const { id } = await settled(payable(shop));
    await query('consumer', 'delete from order_points where order_id = $1', [id]);
    await query('consumer', 'update consumers set points = points - 200 where id = $1', [shop.customer.id]);
    await follow(await finding(id, 'points_differ'));
  });

  test('stock that does not add up', async () => {
    await query('order', 'update stock set available = available + 3 where store_id = $1', [shop.store.id]);
    const found = await finding(`store ${shop.store.id}`, 'stock_differs');
    for (const available of [null, 900]) await follow(found, { available });
  });

  test("copies that are not their owners'", async () => {
    const { id } = await settled(shop.approved());
    await query('backoffice', 'update orders set total = 1 where order_id = $1', [id]);
    await query('order', 'update menu_copies set price = 1 where store_id = $1', [shop.store.id]);
    for (const subject of [id, `store ${shop.store.id}`]) {
      const { repair } = await finding(subject, 'copy_differs');
      expect(await tiffin(...repair.split(' ').slice(1))).toMatchObject({ code: 0 });
    }
  });

  test('a copy of a store that version 0.1 made is no fault', async () => {
    await query('order', 'update store_copies set open = default, rules = default where id = $1', [other.store.id]);
    expect(await stack.findings()).toEqual([]);
  });

  test("a coupon's uses per customer are judged by the limit that each order was placed under", async () => {
    const own = await shopWithTerms({ coupon: { usesPerConsumer: 2 } });
    const place = () => settled(own.approved({ couponCode: own.couponCode }));
    const [{ id }] = [await place(), await place()];
    await operator.put(`/api/coupons/${own.couponCode}`, { amount: 1, uses: 3, storeShareBp: 0, usesPerConsumer: 1 });
    expect(await stack.findings()).toEqual([]);

    const lowered = `update orders set coupon = coupon || '{"usesPerConsumer": 1}' where store_id = $1`;
    await query('order', lowered, [own.store.id]);
    await finding(`coupon ${own.couponCode}`, 'coupon_differs');
    await asDocumented('order', 'update orders set coupon', { order: id });
  });
});

describe('accepted orders', () => {
  const setOrder = (id, columns) => query('order', `update orders set ${columns} where id = $1`, [id]);
  const setTicket = (id, columns) => query('kitchen', `update tickets set ${columns} where order_id = $1`, [id]);

  test('an order that never heard of its acceptance, long ago', async () => {
    const { id } = await settled(accepted(shop, {}, 600));
    await setTicket(id, `ready_at = ${MONTH_AGO}`);
    await setOrder(id, 'progress = null, expected_at = null, promised_at = null');
    const found = await finding(id, 'order_stranded');
    expect(found.detail).toMatch(/^It has been expected since .*, and the operators' queue does not list it\.$/);
    await follow(found, { readyInMinutes: 600 });
  });

  test('an order that was accepted while the clock was years ahead', async () => {
    const { id } = await settled(accepted(shop, {}, 1440));
    await setTicket(id, "ready_at = '2999-01-01Z'");
    await setOrder(id, "expected_at = '2999-01-01Z', promised_at = '2999-01-01Z'");
    await follow(await finding(id, 'order_stranded'), { readyInMinutes: 600 });
  });

  test('a late order is no finding, until a wrong row keeps the queue from being read', async () => {
    const { id } = await accepted(shop, {}, 0);
    await settled(reads(`/api/orders/${id}`, { late: true }));
    await setOrder(id, "line_notes = '7'");
    const { detail } = await finding(id, 'order_stranded').finally(() => setOrder(id, "line_notes = '{}'"));
    expect(detail).toContain("the operators' queue cannot be read");
    await operator.post(`/api/orders/${id}/cancel`);
  });

  test('a failed delivery, and then its resolution, that the order does not know of', async () => {
    const { id, rider } = await onTheWay(shop);
    await rider.post(`/api/deliveries/${id}/fail`, { reason: 'customer_absent' });
    await settled(reads(`/api/orders/${id}`, { stage: 'undelivered' }));
    const [{ undelivered }] = await query('order', 'select undelivered from orders where id = $1', [id]);
    await setOrder(id, 'undelivered = null');
    const { repair } = await finding(id, 'order_stranded').finally(() =>
      setOrder(id, `undelivered = '${JSON.stringify(undelivered)}'`),
    );
    expect(repair).toContain('docs/recovery.md#a-stranded-order');

    await operator.post(`/api/orders/${id}/resolve`, { fault: 'customer' });
    await reads(`/api/settlement/orders/${id}`, { state: 'READY' });
    await isClean();
    await setOrder(id, "undelivered = undelivered - 'resolution'");
    await follow(await finding(id, 'settlement_differs'), { fault: 'customer' });
  });

  test('a rider whom no timeout frees', async () => {
    const { id } = await cooking(shop);
    await riderOf(id);
    const mend = await breakWrites('delivery', 'deliveries', `order_id = '${id}' and state = 'WAITING'`);
    const aged = `update deliveries set ready_at = ${MONTH_AGO}, changed_at = ${MONTH_AGO} where order_id = $1`;
    await query('delivery', aged, [id]);
    const found = await finding(id, 'overdue_assignment');
    const riderId = unique('rider');
    await operator.put(`/api/riders/${riderId}`, { available: true });
    await follow(found, { riderId }).finally(mend);
  });

  test('what version 0.1 did not record is no fault', async () => {
    const [without, leftOpen] = await Promise.all([payable(shop), payable(shop)]);
    await isClean();
    await setOrder(without.id, 'expected_at = null, promised_at = null');
    await setTicket(without.id, 'handed_over_at = null');
    await query('delivery', 'delete from assignments where order_id = $1', [without.id]);
    const reopened = 'update assignments set ended_at = null, outcome = null, had_food = null where order_id = $1';
    await query('delivery', reopened, [leftOpen.id]);
    expect(await stack.findings()).toEqual([]);
  });
});

describe('the card', () => {
  test('a capture and a refund that payment has forgotten', async () => {
    const { id } = await settled(shop.approved());
    const backup = await paymentOf(id);
    await shop.store.post(`/api/tickets/${id}/accept`, { readyInMinutes: 600 });
    await reads(`/api/payments/${id}`, { state: 'CAPTURED' });
    await stripe.refunds.create({ payment_intent: (await intentsOf(id))[0].id, amount: 3000 });
    await settled(reads(`/api/orders/${id}`, { refunds: [{ state: 'SUCCEEDED' }] }));
    await setPayment(id, backup);
    await follow(await finding(id, 'card_differs'));
    await reads(`/api/payments/${id}`, { captured: 23_000, refunded: 3000 });
  });

  test("a cancellation's refund that has failed", async () => {
    const { id } = await accepted(shop, {}, 600);
    await operator.post(`/api/orders/${id}/cancel`);
    await reads(`/api/payments/${id}`, { state: 'REFUNDED' });
    await control(`refunds/${(await paymentOf(id)).refunds[0].processorId}/fail`);
    await reads(`/api/payments/${id}`, { state: 'CAPTURED' });
    await follow(await finding(id, 'payment_differs'));
    await eventually(async () => expect(await onCard(id)).toEqual({ held: 0, charged: 0 }));
  });

  test('orders placed by a wrong clock are clean, and a second charge of one is found', async () => {
    const shifts = [-864_000_000, -60_000, 864_000_000];
    let id;
    for (const shift of shifts) {
      ({ id } = await settled(accepted(shop, {}, 600)));
      const at = new Date(Date.now() + shift).toISOString();
      await query('order', 'update orders set placed_at = $2 where id = $1', [id, at]);
      await query(
        'settlement',
        "update settlements set settlement = jsonb_set(settlement, '{facts,order,placedAt}', $2) where order_id = $1",
        [id, JSON.stringify(at)],
      );
    }
    expect(await stack.findings()).toEqual([]);

    const charge = { amount: 23_000, currency: 'krw', payment_method: 'pm_card_visa', capture_method: 'manual' };
    const second = await stripe.paymentIntents.create({ ...charge, metadata: { orderId: id } });
    await stripe.paymentIntents.confirm(second.id);
    await stripe.paymentIntents.capture(second.id);
    const found = await finding(id, 'charged_twice');
    await stripe.refunds.create({ payment_intent: second.id });
    await follow(found);
  });
});

describe('the books', () => {
  /** Makes the calls that the finding names, and lets a reconciliation end before the last. */
  async function followAfterReconciling({ repair }, body?) {
    expect(repair).toContain('POST /api/settlement/reconciliation');
    await books.reconciled();
    await follow({ repair: repair.split('/reconciliation')[1] }, body);
  }

  test('a dispute that payment has forgotten', async () => {
    const { id } = await settled(payable(shop).then(books.disputed));
    await setPayment(id, { ...(await paymentOf(id)), disputes: undefined });
    await follow(await finding(id, 'dispute_differs'));
  });

  test("a lost order's charge, until it is refunded or booked", async () => {
    const [refunded, booked] = await Promise.all([books.chargeForNoOrder(), books.chargeForNoOrder()]);
    await finding(booked.id, 'unknown_order');
    await followAfterReconciling(await finding(refunded.id, 'unknown_order'));
    await books.bookException(booked.id);
    await eventually(async () => expect(await onCard(refunded.id)).toEqual({ held: 0, charged: 0 }));
  });

  test('a debit at Stripe that nothing explains, with and without its open item', async () => {
    await control('adjustments', new URLSearchParams({ amount: '-700' }));
    await books.reconciled();
    const [{ id }] = (await operator.get('/api/settlement/exceptions')).items;
    await query('settlement', 'delete from open_items where subject = $1', [id]);
    await finding(`transaction ${id}`, 'transaction_differs');
    await asDocumented('settlement', 'insert into open_items', { transaction: id });
    await books.reconciled();
    await follow(await finding(`exception ${id}`, 'open_exception'), { account: 'miscellaneous', reason: 'Asked' });
  });

  test('a transaction that is stored under an ID that Stripe does not have', async () => {
    await books.reconciled();
    const [{ id }] = await query('settlement', "select id from processor_transactions where category = 'topup'");
    await query('settlement', "update processor_transactions set id = 'txn_none' where id = $1", [id]);
    await query('settlement', "update ledger set transaction_id = 'txn_none' where transaction_id = $1", [id]);
    await finding('transaction txn_none', 'transaction_differs');
    await query('settlement', "delete from processor_transactions where id = 'txn_none'");
    await query('settlement', "delete from ledger where transaction_id = 'txn_none'");
    await asDocumented('settlement', 'select rebuild_checkpoints', {});
    await finding(`transaction ${id}`, 'transaction_missing');
    await asDocumented('settlement', 'delete from reconciliation', {});
    await books.reconciled();
  });

  test("a manual entry without its line, though its payee's balance is right", async () => {
    const legs = (amount) => [
      { account: 'stores', ownerId: shop.store.id, amount },
      { account: 'miscellaneous', amount: -amount },
    ];
    for (const amount of [500, -500]) await books.bookByHand(legs(amount));
    const lines = await query('settlement', "delete from lines where kind = 'manual' returning to_jsonb(lines) as row");
    await finding(`manual entry ${lines[0].row.reference}`, 'ledger_differs');
    const columns = Object.keys(lines[0].row)
      .filter((name) => name !== 'payee')
      .join();
    await query(
      'settlement',
      `insert into lines (${columns}) overriding system value select ${columns} from jsonb_populate_recordset(null::lines, $1)`,
      [JSON.stringify(lines.map(({ row }) => row))],
    );
  });

  test('a line that no invoice will take', async () => {
    const { id } = await settled(payable(shop));
    const [{ line_id: line }] = await query(
      'settlement',
      'delete from uninvoiced_lines where line_id in (select id from lines where order_id = $1) returning line_id',
      [id],
    );
    await finding(`store ${shop.store.id}`, 'invoice_differs');
    await asDocumented('settlement', 'insert into uninvoiced_lines', { line });
  });
});

describe('work in flight', () => {
  test("a payment's call that is pending for a month, or stored nowhere", async () => {
    const { id } = await settled(shop.approved());
    const payment = await paymentOf(id);
    const call = { type: 'lookUpIntent', orderId: id, revision: 0, intentId: payment.authorizations[0].intent.id };
    await setPayment(id, { ...payment, call });
    const lose = await storeOldCall('payment', id);
    await finding(id, 'overdue_outside_call').finally(lose);
    await follow(await finding(id, 'call_missing'));
  });

  test('a refund that is pending for a month, or that nothing will look up', async () => {
    const { id } = await payable(shop, { paymentMethod: 'pm_card_pendingRefund' });
    await withFaults({ holdRefunds: true }, async () => {
      await refund(shop, id, 1000, 'store', 'APPROVED');
      await eventually(async () => expect(await paymentOf(id)).toMatchObject({ refunds: [{ status: 'pending' }] }));
      await isClean();
      const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 30 * 86_400_000);
      await finding(id, 'overdue_refund').finally(() => clock.mockRestore());
      await query('payment', 'delete from kit.timers where id = $1', [id]);
      await follow(await finding(id, 'timer_missing'));
      await isClean();
      await control(`refunds/${(await paymentOf(id)).refunds[0].processorId}/settle`);
    });
  });

  test('a credit that is pending for a month, with and without its saga', async () => {
    const { id } = await credit(shop, 90_000_000).then(ended);
    await query(
      'settlement',
      `update credits set state = 'PENDING', refusal = null, created_at = ${MONTH_AGO} where id = $1`,
      [id],
    );
    await query(
      'settlement',
      `insert into kit.sagas (id, name, version, key, data, state, history, started_at)
       values ($1, 'credit', 1, $2, '{}', '{}', '[]', now())`,
      [id, `credit/${id}`],
    );
    await finding(`credit ${id}`, 'overdue_saga').finally(() =>
      query('settlement', 'delete from kit.sagas where id = $1', [id]),
    );
    await finding(`credit ${id}`, 'lock_without_saga');
    await asDocumented('settlement', 'update credits', { credit: id });
  });

  test('an order that is pending for a month, with and without its saga', async () => {
    const { id } = await settled(shop.approved());
    await query('order', "update orders set state = 'REVISION_PENDING', saga_id = id where id = $1", [id]);
    await query(
      'order',
      `insert into kit.sagas (id, name, version, key, data, state, history, started_at)
       values ($1, 'revise-order', 1, $2, '{}', '{}', '[]', ${MONTH_AGO})`,
      [crypto.randomUUID(), id],
    );
    await finding(id, 'overdue_saga').finally(() => query('order', 'delete from kit.sagas where key = $1', [id]));
    await finding(id, 'lock_without_saga');
    await asDocumented('order', 'update orders', { order: id });
  });

  test('a lost accept timer', async () => {
    const { id } = await settled(shop.approved());
    await query('kitchen', 'delete from kit.timers where id = $1', [id]);
    await follow(await finding(id, 'timer_missing'));
    await reads(`/api/orders/${id}`, { state: 'CANCELED' });
  });

  test('a run that nothing goes on with', async () => {
    const { id } = await runEnded(await operator.post('/api/settlement/runs'));
    await query('settlement', "update runs set stage = 'claiming', ended_at = null where id = $1", [id]);
    await finding(`run ${id}`, 'call_missing');
    await asDocumented('settlement', 'update runs', { run: id });
    await runEnded({ id });
  });

  test('two transfers for a PENDING payout, whose call is a month old and then lost', async () => {
    await payable(other);
    const [{ id, amount, destination, storeId }] = await payOut(other);
    await stripe.transfers.create({ amount, currency: 'krw', destination, transfer_group: id });
    await query(
      'settlement',
      `update payouts set state = 'PENDING', transfer_id = null, created_at = ${MONTH_AGO} where id = $1`,
      [id],
    );
    const lose = await storeOldCall('settlement', `payout/${id}`, id, { payoutId: id, storeId, destination, amount });
    await finding(`payout ${id}`, 'overdue_outside_call').finally(lose);
    await finding(`payout ${id}`, 'call_missing');
    const twice = await finding(`payout ${id}`, 'paid_twice');

    await asDocumented('settlement', 'insert into kit.outside_calls', { payout: id });
    await reads(`/api/settlement/stores/${storeId}/payouts`, { items: [{ state: 'PAID' }] });
    await follow(twice, { resolution: 'book' });
    expect(await transfersTo(other)).toEqual([amount, amount]);
  });
});
