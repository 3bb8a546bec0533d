import { DAY_MS } from '../moment.ts';
import { WEIGHTS } from '../weights.ts';

/** A stretch of time that a query names. */
export interface Period {
  /** Epoch milliseconds. */
  from: number;
  to: number;
  /** No year was named, so it is meant for any year. */
  isYearly: boolean;
  /** Where in the query it is named. */
  span: [number, number];
}

const MONTH =
  'jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?';
const RELATIVE =
  'today|yesterday|ago|(last|past|this) (\\w+ )?(night|week|weekend|month|year|day)s?|(mon|tues|wednes|thurs|fri|satur|sun)day';
const MAY_NAME_A_DATE = new RegExp(`\\b(${MONTH}|${RELATIVE}|(19|20)\\d\\d)\\b`, 'i');

/** The period that a query names, if any. The date parser is loaded only for a query that may hold one. */
export async function periodIn(query: string): Promise<Period | undefined> {
  if (!MAY_NAME_A_DATE.test(query)) return undefined;
  const { parsePeriod } = await import('./period-words.ts');
  return parsePeriod(query, new Date());
}

/** 1 within the period. It fades slowly afterwards, since things are told after they happen, and fast before. */
export function nearness({ from, to, isYearly }: Period, time: number): number {
  if (Number.isNaN(time)) return 0;
  const year = 365.25 * DAY_MS;
  const at = isYearly ? time - Math.round((time - (from + to) / 2) / year) * year : time;
  if (at < from) return 2 ** ((at - from) / DAY_MS);
  return at <= to ? 1 : 2 ** ((to - at) / DAY_MS / WEIGHTS.dateHalfLife);
}
