import type { Kind } from '../contract/memory.ts';
import { VISIBLE } from '../index/corpus.ts';
import { memoryOf } from '../search/memory-of.ts';
import type { Searcher } from '../search/searcher.ts';
import type { SessionSummary, StatsData } from './types.ts';

const RECENT_SESSIONS = 5;

interface SessionCount {
  id: string;
  firstRow: number;
  turns: number;
  time: number;
}

const noKinds = (): Record<Kind, number> => ({ memory: 0, digest: 0, turn: 0, commit: 0 });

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
