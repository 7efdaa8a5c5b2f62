import { storedGauge, type Job, type ProblemCheck } from 'tiffin/kit';

export const pruneWaived: Job = {
  name: 'prune-waived',
  everyMs: 3_600_000,
  async run({ db }) {
    await db.run`delete from deposits where state = 'WAIVED'`;
  },
};

export const openDeposits = storedGauge(
  'deposits_open',
  'Deposits that have yet to be taken.',
  [],
  ({ db }) => db.all`select count(*) as value from deposits where state in ('DUE', 'TAKING')`,
);

export const declinedDeposits: ProblemCheck = async ({ db }) => {
  const declined = await db.first`select from deposits where state = 'DECLINED' limit 1`;
  return declined ? 'a deposit was declined' : undefined;
};
