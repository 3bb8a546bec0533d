import type { ParsedResult } from 'chrono-node/en';
import { DAY_MS } from '../../contract/limits.ts';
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

type Range = [from: number, to: number];

const MONTH =
  'jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?';
const RELATIVE =
  'today|yesterday|ago|(last|past|this) (\\w+ )?(night|week|weekend|month|year|day)s?|(mon|tues|wednes|thurs|fri|satur|sun)day';
const MAY_NAME_A_DATE = new RegExp(`\\b(${MONTH}|${RELATIVE}|(19|20)\\d\\d)\\b`, 'i');

/** The time that an English text names, in the local time zone. A full date wins over a vaguer one beside it. */
export async function periodIn(query: string): Promise<Period | undefined> {
  // The date parser is large, so it is loaded only for a query that may hold a date.
  if (!MAY_NAME_A_DATE.test(query)) return undefined;
  const { casual, strict } = await import('chrono-node/en');
  const now = new Date();
  // `May` and `sat` are more often words than dates, and `2026.4.10` is a version.
  const results = [...strict.parse(query, now), ...casual.parse(query, now)].filter(
    ({ text }) => !/^(?:[a-z]{3}|[\d.]+)$/i.test(text) || isLedIn(query, text),
  );
  for (const result of results) {
    const range = rangeOf(result, now);
    if (!range) continue;
    const isYearly = result.start.isCertain('month') && !result.start.isCertain('year');
    return { from: range[0], to: range[1], isYearly, span: [result.index, result.index + result.text.length] };
  }
  return bareYear(query);
}

const isLedIn = (query: string, text: string): boolean => /^[A-Z]/.test(text) && query.includes(`in ${text}`);

function rangeOf({ text, start, end }: ParsedResult, now: Date): Range | undefined {
  const unit = /\b(week|month|year)s?\b/i.exec(text)?.[1]?.toLowerCase();
  // "The last 3 days" runs up to now; "last month" and "2 months ago" are the month around that date.
  if (/\b(?:past|last \d+)\b/i.test(text)) return [start.date().getTime(), now.getTime()];
  if (unit) return calendarRange(start.date(), unit);
  const [first, last] = [start, end ?? start].map(ownRange);
  if (!first || !last) return undefined;
  // The parser takes the nearest such weekday, but memory holds only the past.
  const isComing = first[0] > now.getTime() && !start.isCertain('day') && start.isCertain('weekday');
  const shift = isComing && !/\bnext\b/i.test(text) ? 7 * DAY_MS : 0;
  return [first[0] - shift, last[1] - shift];
}

function ownRange(components: ParsedResult['start']): Range | undefined {
  if (components.isCertain('day') || components.isCertain('weekday')) return calendarRange(components.date(), 'day');
  return components.isCertain('month') ? calendarRange(components.date(), 'month') : undefined;
}

function calendarRange(date: Date, unit: string): Range {
  const [year, month] = [date.getFullYear(), date.getMonth()];
  if (unit === 'year') return [new Date(year, 0).getTime(), new Date(year + 1, 0).getTime()];
  if (unit === 'month') return [new Date(year, month).getTime(), new Date(year, month + 1).getTime()];
  const sinceMonday = unit === 'week' ? (date.getDay() + 6) % 7 : 0;
  const from = new Date(year, month, date.getDate() - sinceMonday).getTime();
  return [from, from + (unit === 'week' ? 7 : 1) * DAY_MS];
}

function bareYear(query: string): Period | undefined {
  const match = /\b(?:in|during|of) ((?:19|20)\d\d)(?![\w-]|\.\d)/i.exec(query);
  if (!match) return undefined;
  const [from, to] = calendarRange(new Date(Number(match[1]), 0), 'year');
  return { from, to, isYearly: false, span: [match.index, match.index + match[0].length] };
}

/** 1 within the period. It fades slowly afterwards, since things are told after they happen, and fast before. */
export function nearness({ from, to, isYearly }: Period, time: number): number {
  if (Number.isNaN(time)) return 0;
  const year = 365.25 * DAY_MS;
  const at = isYearly ? time - Math.round((time - (from + to) / 2) / year) * year : time;
  if (at < from) return 2 ** ((at - from) / DAY_MS);
  return at <= to ? 1 : 2 ** ((to - at) / DAY_MS / WEIGHTS.dateHalfLife);
}
