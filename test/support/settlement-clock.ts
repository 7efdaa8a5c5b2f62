import { shiftClock } from './shift-clock.ts';

export const DAY = 24 * 60 * 60 * 1000;

/** Runs `action` while the clock of this test's process is off by `ms`. PostgreSQL's stays right. */
export async function withClockOff(ms, action) {
  shiftClock(ms);
  try {
    return await action();
  } finally {
    shiftClock(0);
  }
}
