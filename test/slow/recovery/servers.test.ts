import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { kafkaAdmin } from '@tiffin/kit';
import { localUrl, LOOPBACK, Supervisor } from '@tiffin/system';
import { parse } from 'yaml';
import { eventually } from '../../support/eventually.ts';
import { describeWith } from '../../support/programs.ts';
import { newAuthority, swap } from '../connections/certificates.ts';
import { CHECKOUT, cleanUp, run, temporaryFolder } from '../up-process.ts';
import { startKafkaAndConnect } from './own-connect.ts';
import { Postgres, postgresBin } from './own-postgres.ts';
import { ownServices } from './own-services.ts';
import { toolsFor } from './own-stack.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');

const { spec } = parse(read(CHECKOUT, 'k8s/production/postgres.yaml'));
const { method, number } = spec.postgresql.synchronous;
const SMALL = { shared_buffers: '32MB', max_connections: 200, archive_timeout: 0 };
/** What CloudNativePG gives the primary, for the manifest's synchronous replication and slots. */
const asPrimaryOf = (standbys) => ({
  synchronous_standby_names: `${method} ${number} (${standbys})`,
  synchronized_standby_slots: spec.replicationSlots.highAvailability.synchronizeLogicalDecoding ? standbys : '',
});

const MOVING = /^### Moving a service$[^]+?^#+ /m.exec(read(CHECKOUT, 'docs/kubernetes.md'))[0];
const [shutOut, check, copy, forKitchen, dropSlot, dropOld] = [...MOVING.matchAll(/```sh\n([^]+?)```/g)].map(
  ([, it]) => it,
);

// One story: each test goes on from the one before.
describeWith(['postgres18', 'openssl', 'keytool'])("one's own servers, under Debezium", () => {
  let data, supervisor, tiffin, stack, publicCa, shared, first, second, third;

  const verified = ({ login }) => `postgres://${login.host}:${login.port}?sslmode=verify-full`;
  const summary = async () => (await fetch(`${stack.part('monitor').url}/summary`)).json();
  const approved = (orders) =>
    Promise.all(orders.map(({ id }) => stack.reads(`/api/orders/${id}`, { state: 'APPROVED' })));
  const listedBy = async (primary) =>
    (await primary.sql('show synchronized_standby_slots'))[0].synchronized_standby_slots;
  const waitsFor = (primary, standbys) => eventually(async () => expect(await listedBy(primary)).toBe(standbys));
  const READER = `pg_replication_slots join pg_stat_activity on pid = active_pid where slot_name = 'tiffin_kitchen'`;

  /** Cuts the kitchen's connector off, and gives orders whose answers are then in its outbox alone. */
  async function answeredButUnsent(server) {
    await server.sql('alter role tiffin_kitchen_cdc nologin');
    await server.sql(`select pg_terminate_backend(pid, 10000) from ${READER}`);
    const orders = await stack.placeSome(4);
    await eventually(async () => {
      const keys = await server.sql('select key from kit.outbox', 'tiffin_kitchen');
      expect(keys).toEqual(expect.arrayContaining(orders.map(({ id }) => ({ key: id }))));
    });
    return orders;
  }

  beforeAll(async () => {
    data = temporaryFolder();
    supervisor = new Supervisor({ logsFolder: data });
    tiffin = await ownServices(data);
    shared = new Postgres(tiffin.plan.ports.postgres, tiffin.plan.secrets.postgresPassword);
    [first, second, third] = tiffin.sparePorts.map((port) => new Postgres(port, 'another'));
    const privateCa = newAuthority('private');
    publicCa = newAuthority('public');
    swap(join(data, 'private.crt'), privateCa.ca);
    swap(join(data, 'public.crt'), publicCa.ca);
    await shared.create({ wal_level: 'logical', max_prepared_transactions: 10, ...SMALL });
    shared.serveCertificate(privateCa);
    Object.assign(tiffin.settings, {
      TIFFIN_DATABASE_URL: `${verified(shared)}&sslrootcert=${data}/private.crt`,
      TIFFIN_CONNECT_PASSWORD_REFERENCE: `\${directory:${data}/passwords:%service%}`,
      TIFFIN_PROVISION_WAIT: '5m',
      TIFFIN_TOPIC_PARTITIONS: '2',
      TIFFIN_STEP_TIMEOUT: '10m',
      TIFFIN_MONITOR_INTERVAL: '500ms',
      NODE_EXTRA_CA_CERTS: join(data, 'public.crt'),
    });
  });

  afterAll(async () => {
    await tiffin?.stop();
    await supervisor?.stop();
    for (const server of [shared, first, second, third]) await server?.crash();
    await cleanUp();
  });

  test("provisioning waits for each server and for Connect's passwords, and says so once", async () => {
    const says = (text) => eventually(() => expect(read(data, 'provision.log')).toContain(`Waiting for ${text}`), 180);
    const provisioned = tiffin.provision();
    await says('PostgreSQL');
    await shared.start();
    await says('Kafka: ');
    await startKafkaAndConnect(supervisor, data, tiffin.plan.ports, join(data, 'public.crt'));
    await says("Kafka Connect to have the connectors' passwords");
    for (const [service, { cdcPassword }] of Object.entries(tiffin.plan.secrets.services)) {
      swap(join(data, 'passwords', service), cdcPassword);
    }
    expect(await provisioned).toMatchObject({ code: 0 });
    const waits = read(data, 'provision.log').match(/^Waiting for .*?: /gm);
    expect(waits).toEqual([...new Set(waits)]);

    await tiffin.restart('sandbox', 'app', 'kitchen', 'monitor');
    stack = await toolsFor(data);
    await approved(await stack.placeSome(2));
  });

  test("orders go on while a new service's connector waits for its password", async () => {
    const [service, { connect, kafka }] = ['notification', tiffin.plan.ports];
    await fetch(`${localUrl(connect)}/connectors/tiffin_${service}`, { method: 'DELETE' });
    const admin = await kafkaAdmin({ TIFFIN_KAFKA_BROKERS: `${LOOPBACK}:${kafka}` });
    await admin.deleteTopics({ topics: [`tiffin.${service}.events`] }).finally(() => admin.disconnect());
    const password = join(data, 'passwords', service);
    swap(password, 'not there yet');
    const waits = () => read(data, 'provision.log').split("the connectors' passwords").length;
    const before = waits();
    const provisioned = tiffin.provision();
    await eventually(() => expect(waits()).toBeGreaterThan(before), 180);
    await approved(await stack.placeSome(2));
    swap(password, tiffin.plan.secrets.services[service].cdcPassword);
    expect(await provisioned).toMatchObject({ code: 0 });
  });

  test('a service is not pointed at a server that lacks its data', async () => {
    const { parameters, enableAlterSystem } = spec.postgresql;
    await first.create({ ...parameters, allow_alter_system: enableAlterSystem, ...SMALL });
    first.serveCertificate(publicCa);
    await first.start();
    await second.clone(first, 'second');
    await third.clone(first, 'third');
    await Promise.all([second.start(), third.start()]);
    first.configure(asPrimaryOf('second,third'));
    await first.sql('select pg_reload_conf()');

    Object.assign(tiffin.settings, {
      TIFFIN_KITCHEN_DATABASE_URL: verified(first),
      TIFFIN_KITCHEN_DATABASE_ADMIN_PASSWORD: 'another',
    });
    const { code, output } = await tiffin.provision();
    expect([code, output.join()]).toEqual([1, expect.stringContaining('Move it first')]);
  });

  test('the steps in the docs move it, with messages on their way out and in, to a server with a public CA', async () => {
    const variables = `PATH='${postgresBin()}':$PATH DB=tiffin_kitchen OLD='${shared.conninfo}' NEW='${first.conninfo}'`;
    const step = (commands) => run(['sh', '-c', `${variables}\n${commands}`], data);
    const answered = await answeredButUnsent(shared);

    await eventually(async () => {
      await step(shutOut);
      expect(await step(check)).toBe('');
    });
    const waiting = await stack.placeSome(4);
    await step(copy);
    await step(forKitchen);
    expect(await tiffin.provision()).toMatchObject({ code: 0 });
    await tiffin.restart('kitchen', 'monitor');
    await stack.expectRecovered([...answered, ...waiting]);

    await step(dropSlot);
    expect(await shared.sql(`select from pg_replication_slots where slot_name = 'tiffin_kitchen'`)).toEqual([]);

    const { TIFFIN_KITCHEN_DATABASE_URL, TIFFIN_KITCHEN_DATABASE_ADMIN_PASSWORD } = tiffin.settings;
    delete tiffin.settings.TIFFIN_KITCHEN_DATABASE_URL;
    delete tiffin.settings.TIFFIN_KITCHEN_DATABASE_ADMIN_PASSWORD;
    for (const commands of ['', dropOld]) {
      await step(commands);
      const { code, output } = await tiffin.provision();
      expect([code, output.join()]).toEqual([1, expect.stringContaining('not currently accepting connections')]);
    }
    Object.assign(tiffin.settings, { TIFFIN_KITCHEN_DATABASE_URL, TIFFIN_KITCHEN_DATABASE_ADMIN_PASSWORD });
  });

  test('a dead standby stalls a slot that still reads streaming, until the monitor follows the standbys', async () => {
    await first.sql('alter system set tiffin.follow_standbys = off');
    // On a busy machine the monitor may just have left a standby out.
    await eventually(async () => {
      await first.sql('alter system reset synchronized_standby_slots');
      await first.sql('select pg_reload_conf()');
      expect(await listedBy(first)).toBe('second,third');
    });
    await third.crash();
    const orders = await stack.placeSome(2);
    await eventually(async () => {
      const { kitchen, order } = (await summary()).services;
      expect(kitchen).toMatchObject({ connector: 'running', slot: { state: 'streaming' } });
      // Longer than between two heartbeats.
      expect(kitchen.slot.stalledSeconds).toBeGreaterThan(order.slot.stalledSeconds + 7);
    });
    expect(await stack.metric('monitor', 'tiffin_slot_stalled_seconds', { service: 'kitchen' })).toBeGreaterThan(7);
    await stack.reads(`/api/orders/${orders[0].id}`, { state: 'APPROVAL_PENDING' });

    await first.sql('alter system reset tiffin.follow_standbys');
    await first.sql('select pg_reload_conf()');
    await approved(orders);
    await waitsFor(first, 'second');
    await eventually(async () => expect((await summary()).services.kitchen.slot.stalledSeconds).toBeLessThan(7));
    await third.start();
    await waitsFor(first, 'second,third');
  });

  test('a commit that no standby has is not sent', async () => {
    await third.crash();
    // This commit waits for the second, which is then the one to promote.
    await first.sql(`select pg_logical_emit_message(true, 'test', '')`);
    await second.crash();
    await first.sql(
      `set synchronous_commit = local;
       insert into kit.outbox (id, topic, key, payload) values (gen_random_uuid(), 'tiffin.kitchen.events', 'undone', '{}')`,
      'tiffin_kitchen',
    );
    await eventually(async () => {
      expect(await first.sql(`select wait_event from ${READER}`)).toEqual([
        { wait_event: 'WaitForStandbyConfirmation' },
      ]);
      expect((await summary()).services.kitchen.slot.stalledSeconds).toBeGreaterThan(2);
    });
  });

  test("with that service's server down, the others answer and the monitor repairs their slots", async () => {
    await first.crash();
    await eventually(async () => {
      expect((await summary()).sources).toMatchObject({ 'postgres-kitchen': false });
      expect((await stack.tiffin('status')).stdout).toContain('postgres-kitchen: gives the monitor no answer');
    });
    await eventually(() =>
      shared.sql(`select pg_terminate_backend(active_pid, 10000) from pg_replication_slots where slot_name = 'tiffin_order';
                  select pg_drop_replication_slot('tiffin_order')`),
    );
    const { id } = await stack.shop.place();
    await eventually(async () =>
      expect(await shared.sql(`select from kit.outbox where key = '${id}'`, 'tiffin_consumer')).not.toEqual([]),
    );
  });

  test('a failover loses no message, and Kafka has none that the new primary lacks', async () => {
    const orders = await stack.placeSome(4);
    second.login.port = first.login.port;
    second.configure(asPrimaryOf('former,third'));
    await second.start();
    await second.sql(`select pg_promote(), pg_create_physical_replication_slot('third', true)`);
    await third.start();
    await stack.expectRecovered(orders);
    await waitsFor(second, 'third');

    const { readAll } = await import('../../support/kafka.ts');
    const sent = new Set((await readAll(['tiffin.kitchen.events'])).map(({ value }) => value));
    const committed = await second.sql(
      `select payload from kit.outbox where topic = 'tiffin.kitchen.events'`,
      'tiffin_kitchen',
    );
    expect(sent).toEqual(new Set(committed.map(({ payload }) => payload)));
  });

  test("messages that are unsent at a failover go out from the standby's copy of the slot", async () => {
    const copied = `select from pg_replication_slots where slot_name = 'tiffin_kitchen' and synced and not temporary`;
    await eventually(async () => expect(await third.sql(copied)).toHaveLength(1), 180);
    const unsent = await answeredButUnsent(second);
    await Promise.all([second.crash(), third.crash()]);
    third.login.port = second.login.port;
    third.configure({ synchronous_standby_names: '', synchronized_standby_slots: '' });
    await third.start();
    await third.sql('select pg_promote()');
    await third.sql('alter role tiffin_kitchen_cdc login');
    await stack.expectRecovered(unsent);
    expect(await third.sql(copied)).toHaveLength(1);
  });

  test('a slot that standbys would not copy, as one made on a standby is, is made anew', async () => {
    const unsent = await answeredButUnsent(third);
    const psql = [join(postgresBin(), 'psql'), `${third.conninfo} dbname=tiffin_kitchen replication=database`];
    await eventually(() => run([...psql, '-c', 'ALTER_REPLICATION_SLOT tiffin_kitchen (FAILOVER false)'], data));
    await third.sql('alter role tiffin_kitchen_cdc login');
    await eventually(async () =>
      expect(await third.sql(`select failover from ${READER}`)).toEqual([{ failover: true }]),
    );
    await stack.expectRecovered(unsent);
  });

  test('Debezium connects again after the private CA is replaced', async () => {
    const renewed = newAuthority('renewed');
    shared.serveCertificate(renewed);
    swap(join(data, 'private.crt'), renewed.ca);
    await shared.crash();
    await shared.start();
    await approved([await eventually(() => stack.shop.place())]);
  });
});
