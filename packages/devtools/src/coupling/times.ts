import { quoted } from '@tiffin/spreadsheet';
import { DateTime } from 'luxon';

export interface Time {
  /** Milliseconds since 1970. */
  readonly at: number;
  /** As the log writes it, in the log's own time zone. */
  readonly day: string;
  readonly hasClock: boolean;
}

const CLOCK = String.raw`(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d(?:[.,]\d+)?))?`;
/** Go, and so Helm and Argo CD, follow an offset with the zone's name. */
const ZONE = String.raw`(?:z|utc|gmt)?\s*(?:(?<sign>[+-])(?<zoneHours>\d\d?):?(?<zoneMinutes>\d\d)?(?:\s+(?:[a-z]{2,5}|[+-]\d+))?)?`;
const TIME_OF_DAY = new RegExp(
  String.raw`(?:\s|(?<=\d)t)(?<before>오전|오후)?\s*${CLOCK}\s*(?<after>[ap]\.?m\.?)?\s*${ZONE}(?=\s+\d{4}$|$)`,
);

/** 03/04/2026 means two different days. With dots, the day comes first. */
const YEAR_LAST = /^(\d\d?)[/-](\d\d?)[/-]\d{4}\b/;
const FORMATS = [
  'yyyy M d',
  'yyyyMMdd',
  ...['MMM', 'MMMM'].flatMap((it) => [`d ${it} yyyy`, `${it} d yyyy`, `yyyy ${it} d`]),
];

/** The format of a log's dates that end with the year, if any of them shows it. */
function formatOfYearLast(texts: readonly string[]): string | undefined {
  const isDay = (place: number): boolean => texts.some((text) => Number(YEAR_LAST.exec(text)?.[place]) > 12);
  if (isDay(1) === isDay(2)) return undefined;
  return isDay(1) ? 'd M yyyy' : 'M d yyyy';
}

function readDay(text: string, yearLast: string | undefined): DateTime<true> | undefined {
  const words = text
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*/, '')
    .replaceAll(/[\s.,/년월일-]+/g, ' ')
    .trim();
  const numeric = YEAR_LAST.test(text) ? yearLast : /^\d\d?\./.test(text) ? 'd M yyyy' : undefined;
  return [...(numeric ? [numeric] : []), ...FORMATS]
    .map((format) => DateTime.fromFormat(words, format, { zone: 'UTC', locale: 'en-US' }))
    .find((day) => day.isValid);
}

/** From the start of the day as written, in UTC. NaN for a time that no clock shows. */
function millisecondsOf(clock: Partial<Record<string, string>>): number {
  const { before, after, second = '0', sign, zoneHours = 0, zoneMinutes = 0 } = clock;
  const [written, minute, half] = [Number(clock.hour), Number(clock.minute), before ?? after];
  if (written > (half ? 12 : 23) || minute > 59) return NaN;
  const hour = half ? (written % 12) + (/^(p|오후)/.test(half) ? 12 : 0) : written;
  const offset = (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return ((hour * 60 + minute - offset) * 60 + Number(second.replace(',', '.'))) * 1000;
}

/** Luxon would take a bare time for today, and a bare year for its first day. */
function readStandard(text: string): Time | undefined {
  if (!/^\d{4}-\d\d-\d\d[T ]/.test(text)) return undefined;
  const asWritten = { zone: 'UTC', setZone: true };
  const time = text[10] === 'T' ? DateTime.fromISO(text, asWritten) : DateTime.fromSQL(text, asWritten);
  return time.isValid ? { at: time.toMillis(), day: time.toISODate(), hasClock: true } : undefined;
}

function sinceEpoch(digits: string): Time {
  const at = Number(digits.padEnd(13, '0'));
  return { at, day: new Date(at).toISOString().slice(0, 10), hasClock: true };
}

/** Gives the function that reads a time. It takes all the log's times, since one may show whether the day or the month is first. */
export function timeReader(texts: readonly string[]): (text: string) => Time {
  const yearLast = formatOfYearLast(texts);
  const days = new Map<string, DateTime<true> | undefined>();
  return (written) => {
    if (!written) throw new Error('it has no time.');
    if (/^1(\d{9}|\d{12})$/.test(written)) return sinceEpoch(written);
    const standard = readStandard(written);
    if (standard) return standard;
    const text = written.slice(0, 100).toLowerCase();
    const clock = TIME_OF_DAY.exec(text)?.groups;
    const date = text.replace(TIME_OF_DAY, ' ');
    if (!days.has(date)) days.set(date, readDay(date, yearLast));
    const day = days.get(date);
    const at = (day?.toMillis() ?? NaN) + (clock ? millisecondsOf(clock) : 0);
    if (day && !Number.isNaN(at)) return { at, day: day.toISODate(), hasClock: clock !== undefined };
    const why =
      YEAR_LAST.test(text) && !yearLast ? ', since the log does not show whether the day or the month is first' : '';
    throw new Error(
      `cannot read the time ${quoted(written)}${why}. Write it like 2026-03-04 or 2026-03-04T15:30:00+09:00.`,
    );
  };
}
