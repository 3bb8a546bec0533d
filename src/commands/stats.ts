import { type Health, KINDS, type Kind, type SourceName } from '../contract/memory.ts';
import { VISIBLE } from '../index/corpus.ts';
import type { RecallOptions } from '../project/environment.ts';
import { memoryOf } from '../search/memory-of.ts';
import type { Searcher } from '../search/searcher.ts';
import { localDay, oneLine, plural } from '../text/display.ts';
import { type Command, withHealth } from './command.ts';
import { paragraphs, problemLines, type Style } from './format.ts';

const RECENT_SESSIONS = 5;

export interface SessionSummary {
  id: string;
  source: SourceName;
  title: string;
  turns: number;
  updated_at: string | null;
}

export interface StatsData extends Health {
  total: number;
  sources: { source: SourceName; count: number; kinds: Record<Kind, number> }[];
  kinds: Record<Kind, number>;
  sessions: number;
  recent_sessions: SessionSummary[];
}

/** @internal */
export const statsCommand: Command<unknown, StatsData> = {
  name: 'stats',
  summary: 'count memory by source and kind, and name the latest sessions',
  run: (_, options) => stats(options),
  text: statsText,
};

/** Counts by source and kind, and the latest sessions. */
export const stats = (options: RecallOptions = {}): Promise<StatsData> => withHealth(options, countMemories);

interface SessionCount {
  id: string;
  firstRow: number;
  turns: number;
  time: number;
}

const noKinds = (): Record<Kind, number> => ({ memory: 0, digest: 0, turn: 0, commit: 0 });

/** @internal */
export function countMemories(searcher: Searcher): Omit<StatsData, 'coverage' | 'errors' | 'warnings'> {
  const { corpus, health } = searcher;
  const kinds = noKinds();
  const sources = health.sources.map((each) => ({ ...each, kinds: noKinds() }));
  const sessions = new Map<string, SessionCount>();
  for (const unit of corpus.units) {
    const ofSource = sources.find(({ source }) => source === unit.source)?.kinds ?? noKinds();
    for (const row of corpus.rowsOf(unit)) {
      if (corpus.visibility[row] !== VISIBLE) continue;
      const { kind, session: id } = corpus.facet(row);
      kinds[kind]++;
      ofSource[kind]++;
      if (id === undefined || kind === 'memory') continue;
      const session = sessions.get(id) ?? { id, firstRow: row, turns: 0, time: 0 };
      if (kind === 'turn' && session.turns++ === 0) session.firstRow = row;
      session.time = Math.max(session.time, corpus.time(row) || 0);
      sessions.set(id, session);
    }
  }
  const recent = [...sessions.values()].sort((a, b) => b.time - a.time).slice(0, RECENT_SESSIONS);
  return {
    total: kinds.memory + kinds.digest + kinds.turn + kinds.commit,
    sources,
    kinds,
    sessions: sessions.size,
    recent_sessions: recent.map((session) => summarizeSession(searcher, session)),
  };
}

function summarizeSession(searcher: Searcher, { id, firstRow, turns, time }: SessionCount): SessionSummary {
  const { source, title } = memoryOf(searcher, firstRow);
  return { id, source, title, turns, updated_at: time ? new Date(time).toISOString() : null };
}

const kindsText = (kinds: Record<Kind, number>): string =>
  KINDS.flatMap((kind) => (kinds[kind] ? plural(kinds[kind], kind) : [])).join(', ') || 'nothing';

function statsText(data: StatsData, style: Style): string {
  const sessions = data.recent_sessions.flatMap(({ id, source, title, turns, updated_at: date }) => [
    `- ${oneLine(title)}`,
    style.dim(`  ${oneLine([id, source, date ? localDay(date) : 'undated', plural(turns, 'turn')].join(' | '))}`),
  ]);
  return paragraphs(
    [
      style.bold(`This project has ${kindsText(data.kinds)}`),
      ...data.sources.map(({ source, kinds }) => `  ${source.padEnd(14)}${kindsText(kinds)}`),
    ],
    sessions.length ? [style.bold(`The latest of ${plural(data.sessions, 'session')}`), ...sessions] : [],
    problemLines(data, style),
  );
}
