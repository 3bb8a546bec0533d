import { flatten } from '../../text/display.ts';
import type { Warn } from './unit.ts';

const ISO =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(?:Z|UTC|GMT|([+-]\d\d):?(\d\d)?)?)?$/i;
const YEAR_LAST = /(?<![\d./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])/;
const LONGEST_DATE = 100;

/** The time of a date as people spell it, in UTC unless it names a zone. One that is unclear gives a warning. */
export async function readDate(written: string, warn: Warn): Promise<number | undefined> {
  const text = flatten(written.slice(0, LONGEST_DATE));
  const ordered = putYearFirst(text);
  const time = ordered === undefined ? undefined : (parseExactTime(ordered) ?? (await parseTimeInWords(ordered)));
  if (time === undefined) {
    const cause = ordered === undefined ? 'could have its day or its month first' : 'is not a date that can be read';
    warn('unclear_value', `"${text}" ${cause}, so it was not used. Write the date as YYYY-MM-DD.`);
  }
  return time;
}

/** The date with which a file's name begins, as a daily note's does. */
export const dateInName = (name: string): number | undefined =>
  parseExactTime(/^\d{4}-\d\d-\d\d(?!\d)|^20\d{6}(?!\d)/.exec(name)?.[0] ?? '');

// Rewrites a date in figures with its year first, or gives nothing if day and month cannot be told apart.
function putYearFirst(text: string): string | undefined {
  const match = YEAR_LAST.exec(text);
  if (!match) return text.replace(/^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]/, '$1-$2-$3');
  const [whole, first, mark, second, year = ''] = match;
  const dayFirst = Number(first) > 12 || (mark === '.' && Number(second) <= 12);
  if (!dayFirst && Number(second) <= 12 && Number(first) !== Number(second)) return undefined;
  const [month, day] = dayFirst ? [second, first] : [first, second];
  return text.replace(whole, `${year.padStart(4, '20')}-${month}-${day}`);
}

function parseExactTime(text: string): number | undefined {
  if (/^\d{10}(?:\d{3})?$/.test(text)) return Number(text.padEnd(13, '0'));
  const match = ISO.exec(text.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3'));
  if (!match) return undefined;
  const [month, day, hour, minute, second] = match.slice(2, 7).map((part = '') => part.padStart(2, '0'));
  const [fraction = '0', zoneHours = '+00', zoneMinutes = '00'] = match.slice(7);
  // Date.parse would turn 30 February into a day in March.
  if (new Date(`${match[1]}-${month}-${day}`).getUTCDate() !== Number(day)) return undefined;
  const time = Date.parse(
    `${match[1]}-${month}-${day}T${hour}:${minute}:${second}.${fraction}${zoneHours}:${zoneMinutes}`,
  );
  return Number.isNaN(time) ? undefined : time;
}

async function parseTimeInWords(text: string): Promise<number | undefined> {
  // Without a year, as in `yesterday`, the answer would depend on the day of reading.
  if (!/\d{4}|\d-[a-z]{3}-\d\d/i.test(text)) return undefined;
  const { strict, casual } = await import('chrono-node/en');
  const reference = { instant: new Date(Date.UTC(2020, 0)), timezone: 0 };
  const date = (strict.parse(text, reference)[0] ?? casual.parse(text, reference)[0])?.start;
  if (!date?.isCertain('year') || !date.isCertain('month')) return undefined;
  const stated = (part: 'hour' | 'minute' | 'second' | 'timezoneOffset'): number =>
    date.isCertain(part) ? (date.get(part) ?? 0) : 0;
  const day = Date.UTC(date.get('year') ?? 0, (date.get('month') ?? 1) - 1, date.get('day') ?? 1);
  return day + ((stated('hour') * 60 + stated('minute') - stated('timezoneOffset')) * 60 + stated('second')) * 1000;
}
