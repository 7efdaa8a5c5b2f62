import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { confirmedBySlot } from '../../../packages/kit/src/kafka/prune-outbox.ts';
import { eventually } from '../../support/eventually.ts';
import { cleanUp } from '../up-process.ts';
import {
  askConnector,
  backUp,
  slotIn,
  dropUnreadRecords,
  expectPruningToWaitForReaders,
  offsetsStored,
  placeIntoKafka,
  whileAway,
} from './faults.ts';
import { ownStack } from './own-stack.ts';

let stack;
beforeAll(async () => (stack = await ownStack()));
afterAll(cleanUp);

const connector = (...args) => askConnector(stack, ...args);
const slotOf = (service) => slotIn(stack, service);

/** Places orders that only the outbox and the WAL have, and does the damage before the connector is back. */
const behindConnectsBack = (damage) =>
  stack.whileFrozen('connect', async () => {
    await stack.asAdmin(
      `select pg_terminate_backend(active_pid, 10000) from pg_replication_slots where slot_name = 'tiffin_order'`,
    );
    const orders = await stack.placeSome();
    await damage();
    return orders;
  });
const dropSlot = (service) => stack.asAdmin(`select pg_drop_replication_slot('tiffin_${service}')`);

test('orders in flight move from the embedded stack to CDC', async () => {
  // Nothing can be delivered to one service, so messages stay in the outboxes while the stack stops.
  const reachable = (yes) => stack.asAdmin(`alter database tiffin_consumer connection limit ${yes ? -1 : 0}`);
  await stack.shop.approved();
  await reachable(false);
  await stack.asAdmin(
    `select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = 'tiffin_consumer'`,
  );
  const orders = await stack.placeSome();
  process.kill(stack.part('app').pid, 'SIGSTOP');
  expect(await stack.sql('order', 'select from kit.outbox')).not.toEqual([]);
  await reachable(true);
  process.kill(stack.part('app').pid, 'SIGKILL');
  await stack.restart(['--cdc']);
  await stack.expectRecovered(orders);
});

test('the monitor repairs a dropped slot', async () => {
  await stack.expectRecovered(await behindConnectsBack(() => dropSlot('order')));
});

test('the monitor repairs a slot that was made anew, past messages that it never sent', async () => {
  const orders = await behindConnectsBack(async () => {
    await dropSlot('order');
    await stack.asAdmin(`select pg_create_logical_replication_slot('tiffin_order', 'pgoutput')`, 'tiffin_order');
  });
  await stack.expectRecovered(orders);
});

test('the monitor repairs invalidated slots, but not that of a connector which a person has stopped', async () => {
  await connector('delivery', 'stop', 'PUT');
  await eventually(async () => expect(await slotOf('delivery')).toMatchObject({ active: false }));
  const orders = await behindConnectsBack(async () => {
    await stack.asAdmin('alter system set max_slot_wal_keep_size = 0');
    await stack.asAdmin('select pg_reload_conf()');
    await eventually(async () => {
      await stack.asAdmin(`select pg_logical_emit_message(false, 'test', ''), pg_switch_wal()`);
      await stack.asAdmin('checkpoint');
      expect(await slotOf('order')).toMatchObject({ wal_status: 'lost' });
    });
    await stack.asAdmin('alter system reset max_slot_wal_keep_size');
    await stack.asAdmin('select pg_reload_conf()');
  });
  for (const { id } of orders) await stack.reads(`/api/orders/${id}`, { state: 'APPROVED' });
  expect(await (await connector('delivery', 'status')).json()).toMatchObject({ connector: { state: 'STOPPED' } });
  expect(await slotOf('delivery')).toMatchObject({ wal_status: 'lost' });
  await connector('delivery', 'resume', 'PUT');
  await stack.expectRecovered(orders);
});

test("an idle service's slot advances while a neighbour is busy", async () => {
  const [{ lsn }] = await stack.asAdmin('select pg_current_wal_lsn() as lsn');
  await eventually(async () => {
    await stack.sql('order', 'update kit.inbox_horizon set pruned_before = pruned_before');
    const past = `select from pg_replication_slots where slot_name = 'tiffin_backoffice' and restart_lsn > '${lsn}'`;
    await stack.asAdmin('checkpoint');
    expect(await stack.asAdmin(past)).toHaveLength(1);
  });
});

test('the monitor resends when Kafka has dropped unread records', async () => {
  await stack.expectRecovered(await dropUnreadRecords(stack));
  expect(await stack.metric('consumer', 'tiffin_offset_resets_total')).toBeGreaterThan(0);
});

test('a start after Kafka has lost all its data sends everything again', async () => {
  process.kill(stack.part('consumer').pid, 'SIGSTOP');
  const orders = await placeIntoKafka(stack);
  process.kill(stack.part('consumer').pid, 'SIGKILL');
  await stack.restart(['--cdc'], () => rmSync(join(stack.data, 'kafka'), { recursive: true }));
  await stack.expectRecovered(orders);
});

describe('a database restored from an older backup', () => {
  /** The orders and transfers that the audit names. It also names the service, as one that has missed messages. */
  async function named() {
    const findings = (await stack.audit('--grace', '5')).filter(({ kind }) => kind !== 'messages_missing');
    return new Set(findings.map(({ subject }) => subject));
  }

  /** The service is reading again. Its slot went with the old database, and only the resend makes another. */
  const lacksOnlyItsSlot = (service) =>
    eventually(async () => {
      const { reasons } = await (await fetch(`${stack.part(service).url}/readyz`)).json();
      expect(reasons).toEqual([expect.stringContaining('has not made its replication slot')]);
    });

  test('of settlement: the audit names what is lost, a resend brings it back, and no transfer is repeated', async () => {
    const { payable, payOut, shopWithTerms, transfersTo, settles } = await import('../../support/settlement.ts');
    const shop = await shopWithTerms();
    await payable(shop);
    const restore = await backUp(stack, 'settlement');
    const lost = await payable(shop);
    await payOut(shop);
    const paid = await transfersTo(shop);
    expect(paid).toHaveLength(1);

    await whileAway(stack, 'settlement', restore);
    await lacksOnlyItsSlot('settlement');
    const beforeResend = await named();
    const orders = await whileAway(stack, 'settlement', async () => {
      const inFlight = await stack.placeSome();
      await stack.resend();
      return inFlight;
    });
    await settles(lost.id, { state: 'READY' });
    await payOut(shop);
    const [unknown] = (await stack.operator.get('/api/settlement/unknown-transfers')).items;
    expect(beforeResend).toEqual(new Set([lost.id, `transfer ${unknown.id}`]));
    await eventually(async () => expect(await named()).toEqual(new Set([`transfer ${unknown.id}`])));
    await stack.operator.post(`/api/settlement/unknown-transfers/${unknown.id}/resolve`, { resolution: 'book' });
    await payOut(shop);
    expect(await transfersTo(shop)).toEqual(paid);
    await stack.expectRecovered(orders);
  });

  test('of payment: the audit names what is lost, a resend brings it back, and no refund is repeated', async () => {
    const { accepted, delivered, refund } = await import('../../support/lifecycle.ts');
    const { intentsOf, onCard } = await import('../../support/card-processor.ts');
    const refunded = await delivered(stack.shop);
    const restore = await backUp(stack, 'payment');
    await refund(stack.shop, refunded.id, 1000, 'store');
    const forgotten = await accepted(stack.shop);
    const cards = () => Promise.all([onCard(refunded.id), onCard(forgotten.id)]);
    const before = await cards();

    await offsetsStored(stack, 'payment');
    await whileAway(stack, 'payment', restore);
    await lacksOnlyItsSlot('payment');
    expect(await named()).toEqual(new Set([refunded.id, forgotten.id]));
    const orders = await whileAway(stack, 'payment', async () => {
      const inFlight = await stack.placeSome();
      await stack.resend();
      return inFlight;
    });
    await stack.reads(`/api/payments/${refunded.id}`, { refunded: 1000 });
    await stack.expectRecovered(orders);
    expect(await cards()).toEqual(before);
    expect(await intentsOf(forgotten.id)).toHaveLength(1);
  });
});

test('an outbox row is pruned only when it is old and every reader is past it', () =>
  expectPruningToWaitForReaders(stack, confirmedBySlot));
