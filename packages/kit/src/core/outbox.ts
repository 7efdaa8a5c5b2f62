import { v7 as uuid } from 'uuid';
import { batchOf, type Batch, type BatchPart } from './batch.ts';
import { compiled } from '../compiled.ts';
import { lines, sql } from '../database/queries.ts';
import type { Tx } from './tx.ts';
import { traceToPassOn } from './transaction-spans.ts';
import { isoTime } from '../iso-time.ts';
import type { MessageType } from '../declare/messages.ts';
import { markedFields } from '../declare/must-know.ts';
import { valuesAt, type Envelope } from './envelope.ts';

/** Under Kafka's default limit of 1 MiB. A larger record would stop the connector, and everything behind it. */
const MAX_MESSAGE_BYTES = 900_000;

interface Row {
  readonly id: string;
  readonly topic: string;
  readonly key: string;
  readonly payload: string;
}

function outbox({ service }: Batch): BatchPart & { rows: Row[] } {
  const rows: Row[] = [];
  const column = (name: keyof Row): string[] => rows.map((row) => row[name]);
  return {
    rows,
    flush: () => [
      sql`insert into kit.outbox (id, topic, key, payload)
          select * from unnest(${column('id')}::uuid[], ${column('topic')}::text[], ${column('key')}::text[],
                               string_to_array(${lines(column('payload'))}, chr(10)))`,
    ],
    committed: () => service.wake('relay'),
  };
}

type CommandAttributes = Pick<Envelope, 'sagaid' | 'sagastep' | 'sagaaction' | 'deadline'>;

export function send<Data>(tx: Tx, message: MessageType<Data>, data: Data, attributes?: CommandAttributes): void {
  const key = message.key(data);
  // Without the lock, two transactions could commit in one order and number their rows in the other.
  if (!tx.holds(key)) throw new Error(`Lock the key ${key} before sending ${message.type}`);
  // Parsing drops the fields that the contract does not name, so a whole row can be passed without leaking it.
  const parsed = compiled(message.schema).parse(data);
  const mustKnow = markedFields(message.schema).filter((path) => valuesAt(parsed, path).length > 0);
  const envelope: Envelope = {
    specversion: '1.0',
    id: uuid(),
    source: tx.service.name,
    type: message.type,
    subject: key,
    time: isoTime(Date.now()),
    correlationid: tx.trace.correlationId,
    traceparent: traceToPassOn(tx).traceparent,
    mustknow: mustKnow.length > 0 ? mustKnow.join(',') : undefined,
    sagaid: attributes?.sagaid,
    sagastep: attributes?.sagastep,
    sagaaction: attributes?.sagaaction,
    deadline: attributes?.deadline,
    data: parsed,
  };
  const payload = JSON.stringify(envelope);
  if (payload.length > MAX_MESSAGE_BYTES / 3 && Buffer.byteLength(payload) > MAX_MESSAGE_BYTES) {
    throw new Error(`${message.type} is larger than the limit of ${MAX_MESSAGE_BYTES} bytes`);
  }
  batchOf(tx).part(outbox).rows.push({ id: envelope.id, topic: message.topic, key, payload });
}
