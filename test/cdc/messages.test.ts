import { randomUUID } from 'node:crypto';
import { intentsOf } from '../support/card-processor.ts';
import { eventually } from '../support/eventually.ts';
import { envelope, lagOf, produce, readAll, withAdmin } from '../support/kafka.ts';
import { ADDRESS, openShop, sagasEnded } from '../support/shop.ts';
import { isReady, kill, metric, operator, reads, sql, tiffin, unique, whileFrozen } from '../support/stack.ts';

test("one order's messages share a partition, in order, and hold no address", async () => {
  const shop = await openShop({ stock: 100 });
  const orders = await Promise.all(Array.from({ length: 10 }, () => shop.approved()));
  const topics = ['order.events', 'order.replies', 'consumer.commands', 'kitchen.commands', 'payment.commands'];
  const partitions = await eventually(async () => {
    const records = await readAll(topics.map((topic) => `tiffin.${topic}`));
    expect(records.filter(({ value }) => value.includes(ADDRESS))).toEqual([]);
    return orders.map(({ id }) => {
      const own = records.filter(({ key }) => key === id);
      // By ID, because a connector that restarts may send a message twice.
      const on = (topic) =>
        [...new Set(own.filter((it) => it.topic === `tiffin.${topic}`).map((it) => it.value))].map((it) =>
          JSON.parse(it),
        );
      expect(on('order.events').map(({ type }) => type)).toEqual(['OrderPlaced', 'OrderApproved']);
      expect(on('kitchen.commands').map(({ type }) => type)).toEqual(['CreateTicket', 'ConfirmTicket']);
      expect(on('order.replies').map(({ data }) => data.step)).toEqual([
        expect.stringMatching(/^(verifyConsumer|createTicket)$/),
        expect.stringMatching(/^(verifyConsumer|createTicket)$/),
        'authorizeCard',
        'confirmTicket',
      ]);
      expect(new Set(own.map(({ value }) => JSON.parse(value).correlationid)).size).toBe(1);
      expect(new Set(own.map(({ partition }) => partition)).size).toBe(1);
      return own[0].partition;
    });
  });
  expect(new Set(partitions).size).toBeGreaterThan(1);
});

test('rewinding groups to zero changes nothing, and the duplicates are counted', async () => {
  const shop = await openShop();
  const approved = await shop.approved({ couponCode: shop.couponCode });
  const declined = await shop.place({ paymentMethod: 'pm_card_chargeDeclined' });
  await sagasEnded(declined.id);
  const keys = [approved.id, declined.id];
  const groups = {
    order: 'tiffin.order.replies',
    kitchen: 'tiffin.kitchen.commands',
    payment: 'tiffin.payment.commands',
  };
  const snapshot = () =>
    Promise.all([
      shop.left(),
      intentsOf(approved.id),
      ...keys.flatMap((id) => ['orders', 'tickets', 'payments'].map((what) => operator.get(`/api/${what}/${id}`))),
      ...Object.keys(groups).map((service) =>
        sql(service, 'select id from kit.outbox where key = any($1) order by id', [keys]),
      ),
    ]);
  const before = await snapshot();

  await Promise.all(
    Object.entries(groups).map(async ([service, topic]) => {
      const { length } = await readAll([topic]);
      // The broker takes new offsets only from a group with no members, so the frozen one has to be evicted first.
      await whileFrozen(service, () =>
        eventually(() =>
          withAdmin((admin) => admin.resetOffsets({ groupId: `tiffin.${service}`, topic, earliest: true })),
        ),
      );
      await eventually(async () =>
        expect(await metric(service, 'tiffin_duplicates_dropped_total', { topic })).toBeGreaterThanOrEqual(length),
      );
      await eventually(async () => expect(await lagOf(service)).toBe(0));
    }),
  );
  expect(await snapshot()).toEqual(before);
});

describe('dead letters', () => {
  const letterFor = (key) =>
    eventually(async () => {
      const letters = JSON.parse((await tiffin('dead-letters', 'list', '--json')).stdout);
      expect(letters.map((it) => it.key)).toContain(key);
      return letters.find((it) => it.key === key);
    });

  test('malformed JSON is set aside while other orders flow, and can be shown and discarded', async () => {
    const key = randomUUID();
    await produce('tiffin.order.replies', key, '{"half": \0');
    const letter = await letterFor(key);
    expect(letter).toMatchObject({ service: 'order', error: 'The message is not valid JSON' });
    expect(await metric('order', 'tiffin_parked_messages', { state: 'dead' })).toBeGreaterThan(0);
    await (await openShop()).approved();

    expect((await tiffin('dead-letters', 'show', letter.id)).stdout).toContain('{"half": ?');
    expect(await tiffin('dead-letters', 'replay', letter.id)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('failed again'),
    });
    expect((await tiffin('dead-letters', 'discard', letter.id)).code).toBe(0);
    expect((await tiffin('dead-letters', 'show', letter.id)).stderr).toContain('no dead letter');
  });

  test('an unknown type holds back its own key only, and is tried again at the next start', async () => {
    const key = unique('key');
    const unknown = envelope('order', 'FoldNapkins', key, {});
    await produce('tiffin.consumer.commands', key, unknown);
    await produce('tiffin.consumer.commands', key, envelope('order', 'FoldMoreNapkins', key, {}));
    const path = `/api/dead-letters/consumer/${unknown.id}`;
    await reads(path, { error: expect.stringContaining('FoldNapkins is unknown'), attempts: 1, waitingBehind: 1 });
    await (await openShop()).approved();

    await kill('consumer');
    await reads(path, { attempts: 2 });
    await operator.post(`${path}/discard`);
    const next = await letterFor(key);
    expect(next.type).toBe('FoldMoreNapkins');
    await tiffin('dead-letters', 'discard', next.id);
    await isReady('consumer');
  });

  test('a command from a service that runs no sagas gets no reply, which would stop the connector', async () => {
    const orderId = randomUUID();
    const saga = { sagaid: randomUUID(), sagastep: 'verify', sagaaction: 'run' };
    await produce(
      'tiffin.consumer.commands',
      orderId,
      envelope('stranger', 'VerifyConsumer', orderId, { orderId, consumerId: 'x' }, saga),
    );
    const letter = await letterFor(orderId);
    expect(letter.error).toContain('not a service that runs sagas');
    await tiffin('dead-letters', 'discard', letter.id);
  });

  test('an update that finds no row is not marked done, and a replay applies it', async () => {
    const shop = await openShop();
    const { id } = await shop.approved();
    // The kitchen's copy of the same command, under a new ID, while the ticket is missing.
    const [{ payload }] = await sql(
      'order',
      `select payload from kit.outbox where key = $1 and payload like '%"ConfirmTicket"%'`,
      [id],
    );
    const [{ ticket }] = await sql(
      'kitchen',
      'delete from tickets where order_id = $1 returning to_jsonb(tickets) as ticket',
      [id],
    );
    await produce('tiffin.kitchen.commands', id, { ...JSON.parse(payload), id: randomUUID() });
    const letter = await letterFor(id);
    expect(letter).toMatchObject({
      service: 'kitchen',
      type: 'ConfirmTicket',
      error: expect.stringContaining('No row matched'),
    });
    await shop.approved();

    // A saga's command keeps being retried by itself; put that off, so that the replay is what applies it.
    await sql(
      'kitchen',
      `begin; select pg_advisory_xact_lock(hashtextextended('${id}', 0));
                          update kit.parked set retry_at = null where key = '${id}'; commit`,
    );
    await sql('kitchen', 'insert into tickets select * from jsonb_populate_record(null::tickets, $1)', [
      { ...ticket, state: 'CREATE_PENDING' },
    ]);
    expect(await tiffin('dead-letters', 'replay', letter.id)).toMatchObject({ code: 0 });
    expect((await operator.get(`/api/tickets/${id}`)).state).toBe('AWAITING_ACCEPTANCE');
  });
});
