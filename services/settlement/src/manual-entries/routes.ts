import { id } from '@tiffin/contracts';
import { Problem, noteAction, route, type Queries } from '@tiffin/kit';
import { z } from 'zod';
import { ACCOUNTS, difference, fromPayee } from '../ledger/entry.ts';
import { listEntries, type StoredEntry } from '../ledger/ledger-table.ts';
import { PAYEE_KINDS, accountOf, pathOf, payeeKey } from '../ledger/payee.ts';
import { ledgerEntry } from '../ledger/routes.ts';
import { balanceOf, isKnown } from '../ledger/totals.ts';
import { bookByHand, payeeOfLeg, reasonByHand } from './book-by-hand.ts';

const LARGEST = 1_000_000_000_000;

const leg = z
  .object({
    account: z
      .enum(ACCOUNTS)
      .exclude(['processor_balance'], "expected one of the ledger's accounts, other than processor_balance"),
    ownerId: id.optional().describe('The store or rider, in `stores` and `riders`'),
    amount: z
      .int()
      .min(-LARGEST)
      .max(LARGEST)
      .refine((amount) => amount !== 0, 'expected an amount other than 0')
      .describe('A debit is positive and a credit negative'),
  })
  .refine(
    ({ account, ownerId }) => PAYEE_KINDS.some((kind) => accountOf(kind) === account) === (ownerId !== undefined),
    {
      path: ['ownerId'],
      message: 'expected an ownerId for stores and riders, and for no other account',
    },
  );

const reason = reasonByHand.describe('A store or rider reads it on their statement');

async function readEntry(db: Queries, manualId: string): Promise<StoredEntry> {
  const [entry] = await listEntries(db, { manualId }, Number.MAX_SAFE_INTEGER, 1);
  if (!entry) throw new Error(`The manual entry ${manualId} is not in the ledger`);
  return entry;
}

const booking = {
  method: 'POST',
  roles: [],
  requiresIdempotencyKey: true,
  status: 201,
  response: ledgerEntry,
} as const;

export const manualEntryRoutes = [
  route({
    ...booking,
    path: '/api/settlement/entries',
    summary: "Book an entry by hand. A store's or rider's leg goes on their statement, and into their next payout.",
    body: z.object({ reason, legs: z.array(leg).min(2).max(50) }),
    async handle({ db, caller, body, transact }) {
      const legs = difference([], body.legs);
      const sum = legs.reduce((total, { amount }) => total + amount, 0);
      if (sum !== 0) throw new Problem(422, 'unbalanced', `The legs add up to ${sum}, and must add up to 0.`);
      if (legs.length === 0) throw new Problem(422, 'empty_entry', 'The legs cancel out in each account.');
      const payees = legs.flatMap((it) => payeeOfLeg(it) ?? []);
      const manualId = await transact(payees.map(payeeKey), async (tx) => {
        for (const payee of payees) {
          if (await isKnown(tx, payee)) continue;
          throw new Problem(
            422,
            `unknown_${payee.kind}`,
            `There is no ${payee.kind} ${payee.id} with terms or a balance.`,
          );
        }
        noteAction(tx, { amount: legs.reduce((total, { amount }) => total + Math.max(0, amount), 0) });
        return bookByHand(tx, { kind: 'manual', legs, reason: body.reason, operatorId: caller.id });
      });
      return readEntry(db, manualId);
    },
  }),
  ...PAYEE_KINDS.map((kind) =>
    route({
      ...booking,
      path: `${pathOf(kind)}/write-off`,
      summary: `Write off a ${kind}'s negative balance, to bad_debts`,
      params: z.object({ id }),
      body: z.object({ reason }),
      async handle({ db, caller, params, body, transact }) {
        const payee = { kind, id: params.id };
        const manualId = await transact(payeeKey(payee), async (tx) => {
          const balance = await balanceOf(tx, payee);
          if (balance >= 0) throw new Problem(409, 'no_debt', `The ${kind} owes nothing: its balance is ${balance}.`);
          if (await tx.first`select from payouts where payee = ${payeeKey(payee)} and state = 'PENDING'`) {
            throw new Problem(409, 'payout_pending', `A payout to the ${kind} is pending, and may yet cover the debt.`);
          }
          const legs = fromPayee(payee, 'bad_debts', balance);
          noteAction(tx, { amount: -balance });
          return bookByHand(tx, { kind: 'write_off', legs, reason: body.reason, operatorId: caller.id });
        });
        return readEntry(db, manualId);
      },
    }),
  ),
];
