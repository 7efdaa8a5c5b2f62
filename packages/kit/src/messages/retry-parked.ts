import type { Work } from '../core/run-batch.ts';
import type { Service } from '../core/service.ts';
import type { Delivery } from '../core/envelope.ts';
import { recordOutcome } from './dead-letter-outcomes.ts';
import { apply } from './inbox.ts';
import { identify } from './incoming.ts';
import { recordFailure } from './parking.ts';
import type { Receiver } from './subscription.ts';

function retrying(receiver: Receiver, row: Delivery & { id: string }): Work {
  const message = { ...identify(row), id: row.id };
  return {
    keys: [row.key],
    trace: message.trace,
    async run(tx) {
      // Another replica may have applied it, or tried it and put it off.
      const taken = await tx.first<{ dead: boolean }>`
        delete from kit.parked where id = ${row.id} and (retry_at <= ${tx.now}) is true returning dead`;
      if (!taken) return;
      const isIgnored = receiver.ignored.has(message.type ?? '');
      if (!isIgnored) await apply(tx, receiver, message);
      if (taken.dead) await recordOutcome(tx, row.id, isIgnored ? 'ignored' : 'applied');
    },
    recover: (tx, error) => recordFailure(tx, message, error, receiver.awaits(message.type)),
  };
}

/** Tries the parked messages that are due and first in their line. Says whether there were any. */
export async function retryParked({ db }: Service, receivers: ReadonlyMap<string, Receiver>): Promise<boolean> {
  const due = await db.all<Delivery & { id: string }>`
    select id, topic, key, body from kit.parked as message
    where retry_at <= ${new Date()} and topic = any(${[...receivers.keys()]})
      and position = (select min(position + 0) from kit.parked where key = message.key and topic = message.topic)
    order by retry_at limit 100`;
  await db.commitAll(
    due.flatMap((row) => {
      const receiver = receivers.get(row.topic);
      return receiver ? [retrying(receiver, row)] : [];
    }),
  );
  return due.length > 0;
}

/** A new version of the service may know the type or value that the last one did not. */
export async function reviveUnreadable({ db }: Service): Promise<void> {
  await db.run`update kit.parked set retry_at = ${new Date()} where fault = 'unreadable'`;
}
