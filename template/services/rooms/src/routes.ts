import { route } from 'tiffin/kit';
import { z } from 'zod';
import { night, room } from '../../../contracts/values.ts';

export const routes = [
  route({
    method: 'GET',
    path: '/api/rooms/taken',
    summary: 'List the rooms that are taken for a night',
    public: true,
    query: z.object({ night }),
    response: z.object({ rooms: z.array(room) }),
    async handle({ db, query }) {
      const rows = await db.all<{ room: string }>`select room from holds where night = ${query.night} order by room`;
      return { rooms: rows.map((row) => row.room) };
    },
  }),
];
