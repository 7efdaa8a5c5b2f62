import { command, commands } from 'tiffin/kit/declare';
import { z } from 'zod';
import { bookingId, byBooking, night, room } from './values.ts';

const hold = z.object({ bookingId, room, night });

export const roomsCommands = commands('rooms', {
  HoldRoom: command(hold, byBooking, ['room_taken']),
  ReleaseRoom: command(hold, byBooking),
});
