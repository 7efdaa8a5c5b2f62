import { startLoop, type Loop } from '../background/loop.ts';
import { sql } from '../database/queries.ts';
import type { Service } from '../core/service.ts';
import { kafkaProducer, type KafkaProducer } from './producer.ts';

/** Keys fall into this many shares, each with the advisory lock (RELAY_LOCK, share). */
export const RELAY_SHARES = 16;
export const RELAY_LOCK = 0x72656c61;

const PAGE = 500;
/** A record batch must stay under the broker's limit of 1 MiB, even if every row goes to one partition. */
const PAGE_BYTES = 900_000;
const RECORD_OVERHEAD_BYTES = 100;
/** Finds what a replica left when it died. */
const POLL_MS = 500;
const WHEN_TAKEN_MS = 25;

interface Row {
  position: number;
  topic: string;
  key: string;
  value: string;
}

function fitting(rows: Row[]): Row[] {
  let bytes = 0;
  return rows.filter(({ key, value }, index) => {
    bytes += Buffer.byteLength(key) + Buffer.byteLength(value) + RECORD_OVERHEAD_BYTES;
    return index === 0 || bytes <= PAGE_BYTES;
  });
}

/**
 * Publishes the oldest unsent rows of the shares that no other relay holds. The locks last for the transaction, which
 * PostgreSQL ends when a replica dies or is silent for 10 s. A relay that thaws after that can only repeat messages:
 * every relay begins at a key's oldest unsent row, so the first copies are in order.
 */
function publishOnce({ db }: Service, producer: KafkaProducer): Promise<'sent' | 'taken' | 'empty'> {
  return db.alone(async (connection) => {
    const wanted = await connection.execute(sql`
      select share, pg_try_advisory_xact_lock(${RELAY_LOCK}::int, share) as held
      from (select distinct abs(hashtext(key) % ${RELAY_SHARES}::int) as share
            from (select key from kit.outbox where not relayed order by position limit ${PAGE}) as oldest) as shares`);
    const shares = wanted.rows as { share: number; held: boolean }[];
    const held = shares.filter((it) => it.held).map(({ share }) => share);
    if (held.length === 0) return shares.length > 0 ? 'taken' : 'empty';
    const page = await connection.execute(sql`
      select position, topic, key, payload as value from kit.outbox
      where not relayed and abs(hashtext(key) % ${RELAY_SHARES}::int) = any(${held}::int[])
      order by position limit ${PAGE}`);
    const rows = fitting(page.rows as Row[]);
    if (rows.length > 0) await producer.send(rows);
    const positions = rows.map(({ position }) => position);
    await connection.execute(sql`update kit.outbox set relayed = true where position = any(${positions}::bigint[])`);
    return 'sent';
  });
}

/** Publishes a service's outbox to Kafka, in turn with the service's other replicas. */
export function startKafkaRelay(service: Service): Loop {
  const producer = kafkaProducer(service.env, `tiffin.${service.name}.relay`);
  const loop: Loop = startLoop('relay', service.log, POLL_MS, async () => {
    const outcome = await publishOnce(service, producer);
    if (outcome === 'taken') loop.wake(new Date(Date.now() + WHEN_TAKEN_MS));
    return outcome === 'sent';
  });
  return { ...loop, wake: () => loop.wake(), stop: () => loop.stop().then(() => producer.close()) };
}
