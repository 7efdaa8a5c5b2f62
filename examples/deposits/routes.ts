import { Problem, answers, notFound, route, type Queries } from 'tiffin/kit';
import { z } from 'zod';
import { depositState } from './contracts.ts';
import { waive, type Deposit } from './deposit.ts';

const findDeposit = (db: Queries, id: string): Promise<Deposit | undefined> =>
  db.first`select state from deposits where booking_id = ${id}`;

export const waiveRoute = route({
  method: 'POST',
  path: '/api/deposits/:id/waive',
  summary: "Waive a booking's deposit",
  roles: ['clerk'],
  params: z.object({ id: z.guid() }),
  response: z.object({ state: z.string() }),
  handle: ({ params: { id }, transact }) =>
    transact(id, async (tx) => {
      const deposit = await findDeposit(tx, id);
      if (!deposit) throw notFound(`deposit of ${id}`);
      const decision = waive(deposit);
      if (decision.refuse) throw new Problem(409, decision.refuse, 'The bank has been asked for it already.');
      await tx.one`update deposits set state = ${decision.state.state} where booking_id = ${id}`;
      return decision.state;
    }),
});

export const answerState = answers(depositState, ['bookings'], async (db, { bookingId }) => ({
  state: (await findDeposit(db, bookingId))?.state ?? null,
}));
