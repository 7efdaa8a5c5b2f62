// Between an instant and what a `datetime-local` field holds, in the installation's time zone.
import { config } from '../../config.ts';

/** Swedish writes a time as ISO 8601 does, but for the space. */
export const toLocalTime = (instant: string | number): string =>
  new Date(instant)
    .toLocaleString('sv-SE', { timeZone: config().timeZone, dateStyle: 'short', timeStyle: 'short' })
    .replace(' ', 'T');

export function fromLocalTime(text: string): string {
  const asUtc = Date.parse(`${text}Z`);
  const offsetAt = (instant: number): number => Date.parse(`${toLocalTime(instant)}Z`) - instant;
  // The second reading corrects the first where the clocks change in between.
  return new Date(asUtc - offsetAt(asUtc - offsetAt(asUtc))).toISOString();
}
