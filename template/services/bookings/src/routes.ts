import { actsFor, newId, notFound, route, startSaga, type Caller, type Queries } from 'tiffin/kit';
import { z } from 'zod';
import { bookingId, night, room } from '../../../contracts/values.ts';
import { bookRoom } from './book-room.ts';

const view = z.object({
  id: bookingId,
  guestId: z.string(),
  room,
  night,
  state: z.enum(['PENDING', 'CONFIRMED', 'REJECTED']),
  reason: z.string().nullable(),
});
type View = z.infer<typeof view>;

async function ownBooking(db: Queries, caller: Caller, id: string): Promise<View> {
  const found = await db.first<View>`
    select id, guest_id, room, night::text, state, reason from bookings where id = ${id}`;
  if (!found || !actsFor(caller, 'guest', found.guestId)) throw notFound(`booking ${id}`);
  return found;
}

export const routes = [
  route({
    method: 'POST',
    path: '/api/bookings',
    summary: 'Book a room for a night',
    roles: ['guest'],
    requiresIdempotencyKey: true,
    body: z.object({ room, night }),
    status: 202,
    response: view,
    async handle({ caller, db, body, transact }) {
      const key = newId();
      // A repeat of the request gets the ID that the first returned.
      const id = await transact(key, async (tx) => {
        await tx.one`insert into bookings values (${key}, ${caller.id}, ${body.room}, ${body.night})`;
        await startSaga(tx, bookRoom, { key, data: { bookingId: key, guestId: caller.id, ...body } });
        return key;
      });
      return ownBooking(db, caller, id);
    },
  }),
  route({
    method: 'GET',
    path: '/api/bookings/:id',
    summary: 'Read a booking',
    roles: ['guest'],
    params: z.object({ id: bookingId }),
    response: view,
    handle: ({ caller, db, params }) => ownBooking(db, caller, params.id),
  }),
];
