import { outsideCall, type OutsideCall } from '../background/outside-call.ts';
import { earliestNow } from '../clock.ts';
import type { Queries } from '../database/queries.ts';
import type { Tx } from '../core/tx.ts';
import { LATER, reply, type CommandContext } from '../sagas/participant.ts';
import type { ReplyTo } from '../sagas/reply.ts';
import type { Service } from '../core/service.ts';
import {
  canPrepare,
  commitAtOnce,
  endPrepared,
  prepareTransaction,
  type CommitDecision,
  type LoneTx,
} from './prepared-transactions.ts';

interface BranchSteps<Data> {
  /** Names the whole transaction, the same in every service. */
  idOf(data: Data): string;
  /**
   * Only inserts, with no foreign key, since its locks last until the decision. A unique index must refuse a second
   * write for the same ID: a worker that was frozen may come to it after the commit.
   */
  write(tx: LoneTx, data: Data): Promise<unknown>;
  isWritten(db: Queries, id: string): Promise<boolean>;
  /** Asks the coordinator. Null while it is undecided, and `abort` for an ID that it does not know. */
  decisionOn(this: void, service: Service, id: string): Promise<CommitDecision | null>;
}

/** What the kit runs for a branch that a service lists. */
export interface Branch extends Pick<BranchSteps<never>, 'decisionOn'> {
  readonly name: string;
  readonly calls: readonly OutsideCall[];
}

type BranchHandler<Data, Refusal = never> = (
  tx: Tx,
  data: Data,
  context: CommandContext,
) => Promise<typeof LATER | Refusal>;

interface BranchHandlers<Data> extends Branch {
  readonly prepare: BranchHandler<Data, { refuse: 'two_phase_unavailable' }>;
  readonly commit: BranchHandler<Data>;
  readonly rollBack: BranchHandler<Data>;
}

interface Intent<Data> {
  readonly data: Data;
  readonly replyTo: ReplyTo;
  /** In epoch milliseconds. */
  readonly deadline?: number;
}

/** A prepared transaction's name must be unique on the whole server. */
export const gidPrefix = (service: Service, branch: string): string => `tiffin/${service.name}/${branch}/`;

/**
 * One database's share of a two-phase commit, as three command handlers. Each commits only an intent. A worker then
 * runs the statement and replies in a further transaction, because Debezium cannot see into a prepared one.
 */
export function branch<Data>(name: string, steps: BranchSteps<Data>): BranchHandlers<Data> {
  const gidOf = (service: Service, data: Data): string => gidPrefix(service, name) + steps.idOf(data);
  const calls: OutsideCall[] = [];

  function byWorker(verb: string, work: (service: Service, data: Data) => Promise<void>): BranchHandler<Data> {
    const call = outsideCall<Intent<Data>, 'done' | 'expired'>(`${verb}-${name}`, {
      async perform({ data, deadline }, { service }) {
        // Giving up lets the rollback through, which waits behind this call.
        if (deadline !== undefined && deadline <= earliestNow().getTime()) return 'expired';
        await work(service, data);
        return 'done';
      },
      async record(tx, { replyTo }, outcome) {
        if (outcome === 'done') reply(tx, replyTo);
      },
    });
    calls.push(call);
    return async (tx, data, { replyTo, deadline }) => {
      call.request(tx, replyTo.key, { data, replyTo, deadline: deadline?.getTime() });
      return LATER;
    };
  }

  const prepare = byWorker('prepare', (service, data) =>
    prepareTransaction(service, gidOf(service, data), (tx) => steps.write(tx, data)),
  );
  const commit = byWorker('commit', async (service, data) => {
    await endPrepared(service.db, gidOf(service, data), 'commit');
    if (await steps.isWritten(service.db, steps.idOf(data))) return;
    service.log.warn({ gid: gidOf(service, data) }, 'a prepared transaction was lost, and is written again');
    await commitAtOnce(service, (tx) => steps.write(tx, data));
  });
  const rollBack = byWorker('roll-back', (service, data) => endPrepared(service.db, gidOf(service, data), 'abort'));

  return {
    name,
    calls,
    decisionOn: steps.decisionOn,
    prepare: async (tx, data, context) =>
      (await canPrepare(tx)) ? prepare(tx, data, context) : { refuse: 'two_phase_unavailable' },
    commit,
    rollBack,
  };
}
