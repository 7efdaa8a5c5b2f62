import type { Queries } from '@tiffin/kit';

export const STAGES = ['reconciling', 'claiming', 'transferring', 'done'] as const;

export interface Run {
  readonly id: string;
  readonly night: string | null;
  readonly cutoff: Date;
  readonly stage: (typeof STAGES)[number];
  readonly deferredOrders: number;
  readonly startedAt: Date;
  readonly endedAt: Date | null;
}

export const runKey = (runId: string): string => `run/${runId}`;

export const findRun = (db: Queries, runId: string): Promise<Run | undefined> =>
  db.first`select * from runs where id = ${runId}`;

/** Newest first. */
export const listRuns = (db: Queries, before: string, limit: number): Promise<Run[]> =>
  db.all`select * from runs where id < ${before} order by id desc limit ${limit}`;
