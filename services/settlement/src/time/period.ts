import { timeZone } from '@tiffin/contracts';
import { Problem, type RouteRequest } from '@tiffin/kit';
import { z } from 'zod';
import { startOfDay, startOfNextDay } from './calendar.ts';

/** From `from` up to, but not at, `to`. */
export interface Period {
  readonly from: Date;
  readonly to: Date;
}

const bound = z.union(
  [z.iso.date(), z.iso.datetime({ offset: true })],
  'expected a date such as 2027-01-31, or an instant such as 2027-01-31T15:00:00Z',
);

export const periodQuery = z.object({
  from: bound.optional().describe('A local date or an instant, included'),
  to: bound.optional().describe('A local date, included, or an instant, excluded'),
});

export const EARLIEST = '0001-01-01T00:00:00Z';
const LATEST = '9999-12-31T23:59:59Z';

export function periodOf(request: RouteRequest<unknown, z.infer<typeof periodQuery>>): Period {
  const { from = EARLIEST, to = LATEST } = request.query;
  const instantOf = (text: string, ofDate: typeof startOfDay): Date =>
    text.includes('T') ? new Date(text) : ofDate(text, timeZone(request));
  const period = { from: instantOf(from, startOfDay), to: instantOf(to, startOfNextDay) };
  if (period.from > period.to) {
    const errors = [{ field: 'to', message: 'expected a time that is not before from' }];
    throw new Problem(400, 'invalid_request', 'The period ends before it begins.', { errors });
  }
  return period;
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** The part of a period that is whole days in UTC, by which totals are checkpointed. If there is none, its end. */
export function wholeDaysOf({ from, to }: Period): Period {
  const [first, end] = [Math.ceil(from.getTime() / DAY_MS), Math.floor(to.getTime() / DAY_MS)];
  return first < end ? { from: new Date(first * DAY_MS), to: new Date(end * DAY_MS) } : { from: to, to };
}
