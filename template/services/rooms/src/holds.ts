import { serve, sharedTable } from 'tiffin/kit';
import { roomsCommands } from '../../../contracts/index.ts';

/** Many bookings want the same room, so its rows have a key of their own to lock. */
export const holds = sharedTable('holds', (room) => `room/${room}`);

export const commands = serve(roomsCommands, {
  async HoldRoom(tx, { bookingId, room, night }) {
    await tx.lock(holds.key(room));
    const held = await holds.locked(tx, room).run`
      insert into holds values (${night}, ${room}, ${bookingId}) on conflict do nothing`;
    if (!held) return { refuse: 'room_taken' };
  },

  // After a timeout this comes whether or not the room was held.
  async ReleaseRoom(tx, { bookingId, room, night }) {
    await tx.lock(holds.key(room));
    await holds.locked(tx, room).run`
      delete from holds where night = ${night} and room = ${room} and booking_id = ${bookingId}`;
  },
});
