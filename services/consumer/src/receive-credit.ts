import { creditDecision, type CreditPoints } from '@tiffin/contracts';
import { branch, type CommandContext, type Tx } from '@tiffin/kit';
import { findConsumer } from './consumer-table.ts';
import { hasCredit, insertCredit } from './credit-table.ts';

export const pointsBranch = branch<CreditPoints>('points', {
  idOf: ({ creditId }) => creditId,
  write: insertCredit,
  isWritten: hasCredit,
  decisionOn: async ({ peers }, creditId) => (await peers.ask(creditDecision, { creditId })).decision,
});

const UNKNOWN = { refuse: 'unknown_consumer' } as const;

const isKnown = async (tx: Tx, { consumerId }: CreditPoints): Promise<boolean> =>
  Boolean((await findConsumer(tx, consumerId))?.name);

export const creditHandlers = {
  GrantPoints: async (tx: Tx, credit: CreditPoints) =>
    (await isKnown(tx, credit)) ? insertCredit(tx, credit) : UNKNOWN,
  PreparePoints: async (tx: Tx, credit: CreditPoints, context: CommandContext) =>
    (await isKnown(tx, credit)) ? pointsBranch.prepare(tx, credit, context) : UNKNOWN,
  CommitPoints: pointsBranch.commit,
  RollBackPoints: pointsBranch.rollBack,
};
