import kafkajs from 'kafkajs';
import { eventually } from '../support/eventually.ts';
import { withAdmin } from '../support/kafka.ts';
import { openShop } from '../support/shop.ts';
import { isReady, part, reads, tiffin, whileFrozen } from '../support/stack.ts';

/** The value of one of the monitor's series, or undefined if it is absent. */
async function value(series) {
  const text = await (await fetch(`${part('monitor').url}/metrics`)).text();
  const line = text.split('\n').find((it) => it.startsWith(`${series} `));
  return line && Number(line.split(' ').at(-1));
}

const shows = (series, expected) => eventually(async () => expect(await value(series)).toBe(expected));

async function expectOnlyConnectIsMissing() {
  const { code, stdout } = await tiffin('status');
  expect(code).toBe(1);
  expect(stdout).toMatch(/^consumer +0\/1 +\? +\? +[\d.]+ [kM]?B +[1-9]\d* +\?$/m);
  expect(stdout).toContain('connect: gives the monitor no answer');
  expect(await value('tiffin_monitor_source_up{source="connect"}')).toBe(0);
  expect(await value('tiffin_connector_state{service="order",state="running"}')).toBeUndefined();
  expect(await value('tiffin_slot_retained_bytes{service="order"}')).toBeGreaterThan(0);
}

test('lag counts what waits for a frozen consumer, with Connect frozen too, and once the group is empty', async () => {
  const lag = 'tiffin_consumer_group_lag{service="consumer",topic="tiffin.consumer.commands"}';
  const members = 'tiffin_consumer_group_members{service="consumer"}';
  const shop = await openShop();
  await shows(lag, 0);
  await shows(members, 1);

  const orders = await whileFrozen('consumer', async () => {
    const placed = await Promise.all([1, 2, 3].map(() => shop.place()));
    await shows(lag, 3);
    await whileFrozen('connect', () => eventually(expectOnlyConnectIsMissing));
    await shows(members, 0);
    await shows(lag, 3);
    return placed;
  });
  for (const { id } of orders) await reads(`/api/orders/${id}`, { state: 'APPROVED' });
  await shows(lag, 0);
  await isReady('consumer');
});

test('a failed task is restarted, and the order that it held goes through', async () => {
  const configure = (configEntries) =>
    withAdmin((admin) =>
      admin.alterConfigs({
        resources: [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: 'tiffin.consumer.commands', configEntries }],
      }),
    );
  const restarts = 'tiffin_connector_restarts_total{service="order"}';
  const before = await value(restarts);
  const shop = await openShop();

  // The broker refuses the order's first command, which fails the task.
  await configure([{ name: 'max.message.bytes', value: '100' }]);
  let order;
  try {
    order = await shop.place();
    await shows('tiffin_connector_state{service="order",state="failed"}', 1);
  } finally {
    await configure([]);
  }

  await reads(`/api/orders/${order.id}`, { state: 'APPROVED' });
  expect(await value(restarts)).toBeGreaterThan(before);
  await shows('tiffin_connector_state{service="order",state="running"}', 1);
  await shows('tiffin_slot_state{service="order",state="streaming"}', 1);
  expect(await value('tiffin_connector_restarts_total{service="settlement"}')).toBeDefined();
});
