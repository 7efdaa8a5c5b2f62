import { markedRelayed } from '../../../packages/kit/src/kafka/prune-outbox.ts';
import { startKafkaConsumer } from '../../../packages/kit/src/kafka/consumer.ts';
import { eventually } from '../../support/eventually.ts';
import { cleanUp } from '../up-process.ts';
import { dropUnreadRecords, expectPruningToWaitForReaders, placeIntoKafka, whileAway, withKafka } from './faults.ts';
import { ownStack } from './own-stack.ts';

let stack;
beforeAll(async () => (stack = await ownStack(['--relay', '--replicas', '2'])));
afterAll(cleanUp);

const holders = `select from pg_locks join pg_stat_activity using (pid)
                 where locktype = 'advisory' and objsubid = 2 and datname = 'tiffin_payment' and state = 'idle in transaction'`;

test('orders go through with no slot and no Connect, each message once and in the order of its key', async () => {
  await stack.expectRecovered(await stack.placeSome(40));
  expect(await stack.asAdmin('select from pg_replication_slots')).toEqual([]);
  expect(stack.replicasOf('connect')).toEqual([]);

  const { readAll } = await import('../../support/kafka.ts');
  const topic = 'tiffin.order.events';
  const rows = await stack.sql('order', 'select key, id from kit.outbox where topic = $1 order by position', [topic]);
  const records = (await readAll([topic])).map(({ key, value }) => ({ key, id: JSON.parse(value).id }));
  const byKey = (list) => list.toSorted((a, b) => a.key.localeCompare(b.key));
  expect(byKey(records)).toEqual(byKey(rows));
});

test.each(['SIGSTOP', 'SIGKILL'])(
  'another replica takes over from a relay that gets %s while sending',
  async (signal) => {
    const [first, second] = stack.replicasOf('payment');
    const topic = 'tiffin.payment.events';
    const orders = await stack.placeSome();
    await stack.reads(`/api/payments/${orders[0].id}`, { state: 'AUTHORIZED' });
    const unsent = () => stack.sql('payment', 'select from kit.outbox where not relayed and topic = $1', [topic]);
    try {
      // With the broker and the other replica frozen, the first takes the rows and cannot finish.
      await stack.whileFrozen('kafka', async () => {
        process.kill(second.pid, 'SIGSTOP');
        await stack.sql('payment', 'update kit.outbox set relayed = false where topic = $1', [topic]);
        await eventually(async () => expect(await stack.asAdmin(holders)).not.toEqual([]));
        process.kill(first.pid, signal);
        process.kill(second.pid, 'SIGCONT');
      });
      await eventually(async () => expect(await unsent()).toEqual([]));
    } finally {
      for (const { pid } of signal === 'SIGSTOP' ? [first, second] : [second]) process.kill(pid, 'SIGCONT');
    }
    await stack.expectRecovered(orders);
  },
);

test('after a gap nothing overtakes the lost records, until `tiffin resend` brings them', async () => {
  const orders = await dropUnreadRecords(stack);
  await eventually(async () => expect((await stack.tiffin('status')).stdout).toContain('see tiffin resend'));
  await stack.resend();
  await stack.expectRecovered(orders);
});

test('`tiffin resend` makes lost topics again on a running stack, and fills them', async () => {
  const orders = await whileAway(stack, 'consumer', async () => {
    const placed = await placeIntoKafka(stack);
    await withKafka(stack, async (admin) =>
      admin.deleteTopics({ topics: (await admin.listTopics()).filter((topic) => topic.startsWith('tiffin.')) }),
    );
    return placed;
  });
  orders.push(...(await stack.placeSome()));
  await stack.resend();
  await stack.expectRecovered(orders);
});

test('a running reader starts at the first record of a topic that is made again and at once filled', async () => {
  const { produce } = await import('../../support/kafka.ts');
  const topic = 'made-again';
  const [received, complaints] = [[], []];
  const log = { warn: ({ cause }) => cause?.includes('does not host') && complaints.push(cause) };
  const service = { name: 'reader', log, env: { TIFFIN_KAFKA_BROKERS: stack.part('kafka').url } };
  const receive = async (deliveries) => received.push(...deliveries.map(({ body }) => String(body)));
  async function makeWith(values) {
    await withKafka(stack, (admin) => admin.createTopics({ topics: [{ topic }], waitForLeaders: false }));
    for (const value of values) await eventually(() => produce(topic, 'key', value));
    await eventually(() => expect(received).toContain(values.at(-1)));
  }

  const reader = startKafkaConsumer({ service, topics: [topic], receive }, true);
  try {
    await makeWith(['old']);
    complaints.length = 0;
    await withKafka(stack, (admin) => admin.deleteTopics({ topics: [topic] }));
    // By now its pauses are long enough for the new topic to outgrow the old.
    await eventually(() => expect(complaints.length).toBeGreaterThanOrEqual(6));
    await makeWith(['first', 'second']);
    expect([...new Set(received)]).toEqual(['old', 'first', 'second']);
  } finally {
    await reader.stop();
  }
});

test('an outbox row is pruned only when it is old and every reader is past it', () =>
  expectPruningToWaitForReaders(stack, markedRelayed));
