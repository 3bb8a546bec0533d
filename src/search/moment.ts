import { invalid } from '../contract/errors.ts';
import { DAY_MS } from '../contract/limits.ts';
import { quote } from '../contract/validation.ts';

const UNIT_DAYS: Record<string, number> = { min: 1 / 1440, h: 1 / 24, d: 1, w: 7, mo: 30, y: 365 };
const ISO = /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)\s?(Z|[+-]\d\d:?\d\d)?)?)?)?$/i;
// As milliseconds, both of these would silently mean January 1970.
const BASIC_DATE = /^(20\d\d)\/?(\d\d)\/?(\d\d)$/;
const EPOCH_SECONDS = /^1\d{9}$/;

/** The epoch milliseconds of a `since` or `until`. A day, month or year counts whole; without a zone it is UTC. */
export function parseMoment(bound: 'since' | 'until', value: string | number): number {
  const written = String(value).trim().replace(BASIC_DATE, '$1-$2-$3');
  if (EPOCH_SECONDS.test(written)) {
    throw invalid(`${bound} is ${written}, which looks like epoch seconds. Give milliseconds: ${written}000.`);
  }
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?(min|h|d|w|mo|y)$/.exec(written.toLowerCase()) ?? [];
  if (amount) return Date.now() - Number(amount) * (UNIT_DAYS[unit] ?? 0) * DAY_MS;
  const time = ISO.test(written) ? isoMoment(written, bound) : /^\d+$/.test(written) ? Number(written) : Number.NaN;
  if (!Number.isNaN(time)) return time;
  const forms = 'an ISO date or time (2026-03-04), epoch milliseconds, or an age (30min, 12h, 14d, 6w, 3mo, 1y)';
  throw invalid(`${bound} must be ${forms}, but is ${quote(value)}.`);
}

function isoMoment(written: string, bound: 'since' | 'until'): number {
  const [, year, month, day, clock, zone = 'Z'] = ISO.exec(written) ?? [];
  const date = `${year}-${month ?? '01'}-${day ?? '01'}`;
  const start = new Date(`${date}T00:00:00Z`);
  // `Date` turns 30 February into March.
  if (Number.isNaN(start.getTime()) || !start.toISOString().startsWith(date)) return Number.NaN;
  if (clock) return Date.parse(`${date}T${clock}${zone.toUpperCase()}`);
  if (bound === 'since') return start.getTime();
  if (day) return start.getTime() + DAY_MS - 1;
  return Date.UTC(Number(year), Number(month ?? 12)) - 1;
}

/** The latest moment that a memory's `updated_at` can mean. A date without a time covers its whole day. */
export function latestMoment(date: string): number {
  const time = Date.parse(date);
  return time % DAY_MS === 0 ? time + DAY_MS - 1 : time;
}
