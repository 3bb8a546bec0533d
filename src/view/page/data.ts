// The page's data, and the ways into it: by id, by day and by address.
import { localDay } from '../../text/display.ts';
import type { Item, Note, PageData, PageSession } from '../types.ts';

export const data: PageData = JSON.parse(document.getElementById('data')?.textContent ?? '');

/** A memory, with the session that it was said in or that made it. */
export interface Found {
  item: Item | Note;
  kind: 'note' | 'commit' | 'turn';
  session?: PageSession | undefined;
}

const makers = new Map(data.sessions.flatMap((session) => session.commits.map(({ id }) => [id, session])));
export const memories = new Map<string, Found>();
for (const item of data.notes) memories.set(item.id, { item, kind: 'note' });
for (const item of data.commits) memories.set(item.id, { item, kind: 'commit', session: makers.get(item.id) });
for (const session of data.sessions)
  for (const item of session.turns) memories.set(item.id, { item, kind: 'turn', session });

/** A report may name one piece of a long memory, as `id#part`. */
export const findMemory = (id: string): Found | undefined =>
  memories.get(id) ?? memories.get(id.replace(/#[^#]*$/, ''));

export const rules = data.notes.filter(({ whose }) => whose);
export const recalls = data.sessions
  .flatMap((session) => session.recalls.map((recall) => ({ ...recall, session })))
  .sort((a, b) => b.time - a.time);

/** Each value with how often it occurs, commonest first. */
export function tally(values: string[]): [value: string, count: number][] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export const agents = tally(data.sessions.map(({ source }) => source)).map(([agent]) => agent);

const COLOURS = 6;
export const colourOf = (agent: string): string => `colour-${Math.min(agents.indexOf(agent), COLOURS - 1)}`;
export const titleOf = (name: string): string => data.sources.find(({ source }) => source === name)?.title ?? name;

// A day is written `2026-03-04`, and lies in the reader's time zone.
const days = new Map(
  data.sessions.map((session) => [
    session,
    [...new Set(session.turns.flatMap(({ time }) => (time ? localDay(time) : [])))].sort(),
  ]),
);
/** The days on which a session was at work, in order. */
export const daysOf = (session: PageSession): string[] => days.get(session) ?? [];

const noonOf = (day: string): Date => new Date(`${day}T12:00`);
export const addDays = (day: string, count: number): string => localDay(noonOf(day).getTime() + count * 86_400_000);
export const mondayOf = (day: string): string => addDays(day, -((noonOf(day).getDay() + 6) % 7));
export const weekOf = (day: string): { from: string; to: string } => ({
  from: mondayOf(day),
  to: addDays(mondayOf(day), 6),
});

const DATE: Intl.DateTimeFormatOptions = { day: 'numeric', month: 'short', year: 'numeric' };
export const formatDay = (day: string, parts = DATE): string => noonOf(day).toLocaleDateString('en', parts);
export const formatDays = (from: string, to: string): string =>
  new Intl.DateTimeFormat('en', DATE).formatRange(noonOf(from), noonOf(to));
const MINUTE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
export const formatMinute = (time: number): string => (time ? MINUTE.format(time) : 'undated');

/** All that the page shows is named in its address, as in `#sessions?agent=codex`, so a link survives a reload. */
export type Query = Partial<Record<string, string>>;

export function linkTo(view: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, value]) => (value ? [[key, value]] : []));
  return `#${view}${pairs.length ? `?${new URLSearchParams(pairs)}` : ''}`;
}

export function readAddress(): { view: string; query: Query } {
  const [view, query] = location.hash.slice(1).split('?');
  return { view: view || 'overview', query: Object.fromEntries(new URLSearchParams(query)) };
}

export const linkToMemory = ({ item, kind, session }: Found): string =>
  kind === 'turn' ? linkTo('session', { id: session?.id, at: item.id }) : linkTo('memory', { id: item.id });
