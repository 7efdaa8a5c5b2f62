import { pruneBefore, type Job } from '@tiffin/kit';
import ms from 'ms';
import { deleteMailsBefore, repairFirstStart } from './mail/mail-table.ts';
import { deleteDeliveriesBefore } from './webhooks/delivery-table.ts';

const KEEP_DELIVERIES_MS = ms('7d');
/** Far longer than an event can be old and still be mailed about. */
const KEEP_MAILS_MS = ms('30d');
const CHUNK = 5000;

export const pruneLogs: Job = {
  name: 'prune-logs',
  everyMs: ms('10m'),
  async run({ db }) {
    await repairFirstStart(db);
    const deleted = [
      await deleteDeliveriesBefore(db, await pruneBefore(db, KEEP_DELIVERIES_MS), CHUNK),
      await deleteMailsBefore(db, await pruneBefore(db, KEEP_MAILS_MS), CHUNK),
    ];
    return deleted.includes(CHUNK);
  },
};
