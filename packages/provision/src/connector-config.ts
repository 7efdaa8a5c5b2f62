export type ConnectorConfig = Record<string, string>;

interface ConnectorSource {
  /** Of the database, its publication and its slot. */
  name: string;
  connectorLogin: string;
  passwordReference: string;
  urlForConnect: string;
}

interface ConnectorOptions {
  failoverSlot: boolean;
  pollIntervalMs: number;
}

const STRING_CONVERTER = 'org.apache.kafka.connect.storage.StringConverter';
const TLS_PARAMETERS = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey'];

/** Debezium moves its offset with messages on this topic when there are no others. */
export function heartbeatTopic(database: string): string {
  return `__debezium-heartbeat.${database}`;
}

function serverOf(databaseUrl: string): ConnectorConfig {
  const { hostname, port, searchParams } = new URL(databaseUrl);
  const tls = new Map([...searchParams].filter(([name]) => TLS_PARAMETERS.includes(name)));
  if (tls.get('sslmode') === 'no-verify') tls.set('sslmode', 'require');
  // Given no root file, pgjdbc looks for one in the home folder, where Node.js trusts the public authorities.
  if (tls.get('sslmode')?.startsWith('verify-') && !tls.has('sslrootcert') && !tls.has('sslcert')) {
    tls.set('sslfactory', 'org.postgresql.ssl.DefaultJavaSSLFactory');
  }
  return {
    'database.hostname': hostname,
    'database.port': port || '5432',
    ...Object.fromEntries([...tls].map(([name, value]) => [`database.${name}`, value])),
  };
}

/** The Debezium connector that sends each row of one outbox to the row's topic, with its key and payload as they are. */
export function connectorConfig(
  { name, connectorLogin, passwordReference, urlForConnect }: ConnectorSource,
  { failoverSlot, pollIntervalMs }: ConnectorOptions,
): ConnectorConfig {
  return {
    name,
    'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
    'tasks.max': '1',
    ...serverOf(urlForConnect),
    'database.dbname': name,
    'database.user': connectorLogin,
    'database.password': passwordReference,
    'topic.prefix': name,
    'table.include.list': 'kit.outbox',
    // Converting a timestamp is a tenth of the connector's work on a row.
    'column.exclude.list': 'kit.outbox.created_at,kit.outbox.relayed',

    'plugin.name': 'pgoutput',
    'publication.name': name,
    'publication.autocreate.mode': 'disabled',
    'slot.name': name,
    'slot.failover': String(failoverSlot),

    // Without offsets, read the retained rows first. With offsets and no slot, fail rather than skip rows.
    'snapshot.mode': 'initial',
    'snapshot.select.statement.overrides': 'kit.outbox',
    'snapshot.select.statement.overrides.kit.outbox': 'SELECT * FROM kit.outbox ORDER BY position',

    // Fail on a slot that is ahead of the offset, as one made anew is. The default goes on from the slot.
    'offset.mismatch.strategy': 'trust_offset',

    // An idle database's slot would otherwise keep its busy neighbours' WAL.
    'heartbeat.interval.ms': '5000',
    'heartbeat.action.query': 'UPDATE kit.heartbeat SET beat_at = now() WHERE id = 1',

    // A message waits for this up to twice (default: 500). Each poll costs about 1 ms of CPU, even when idle.
    'poll.interval.ms': String(pollIntervalMs),
    // Bounds the heap that a backlog of large messages takes.
    'max.queue.size.in.bytes': '16000000',
    // The waits before another try after a lost connection, and for a slot still held (defaults: 10 s).
    'retriable.restart.connector.wait.ms': '1000',
    'slot.retry.delay.ms': '1000',
    'slot.max.retries': '60',

    predicates: 'isOutbox',
    'predicates.isOutbox.type': 'org.apache.kafka.connect.transforms.predicates.TopicNameMatches',
    'predicates.isOutbox.pattern': `${name}\\.kit\\.outbox`,
    transforms: 'outbox',
    'transforms.outbox.type': 'io.debezium.transforms.outbox.EventRouter',
    'transforms.outbox.predicate': 'isOutbox',
    'transforms.outbox.table.field.event.id': 'id',
    'transforms.outbox.table.field.event.key': 'key',
    'transforms.outbox.table.field.event.payload': 'payload',
    'transforms.outbox.route.by.field': 'topic',
    'transforms.outbox.route.topic.replacement': '${routedByValue}',
    'tombstones.on.delete': 'false',
    'extended.headers.enabled': 'false',

    'key.converter': STRING_CONVERTER,
    'value.converter': STRING_CONVERTER,
    'header.converter': STRING_CONVERTER,
    // Of the codecs, kafkajs reads only gzip.
    'producer.override.compression.type': 'none',
    'producer.override.linger.ms': '0',
    // Connect turns this off by default. With it, a retried send is not written twice.
    'producer.override.enable.idempotence': 'true',
  };
}
