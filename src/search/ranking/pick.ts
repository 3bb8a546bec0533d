import TinyQueue from 'tinyqueue';
import type { Corpus } from '../../index/corpus.ts';
import { WEIGHTS } from '../../tuning/weights.ts';
import type { RowTest } from '../filter.ts';
import type { Search } from '../request.ts';
import { speakerFor } from '../twins.ts';
import type { Standing } from './standing.ts';
import { statisticsOf, TURN } from './statistics.ts';

/** A place in the list. `row` is shown; `scored` earned the place, and is its twin if that matched better. */
export interface Place {
  row: number;
  scored: number;
  /** It repeats what is in the list already, and only fills a place that would stay empty. */
  isFiller?: boolean;
}

type Limits = Pick<Search, 'limit' | 'perSession'>;

/** The rows that earn a place in a search's list, in order. */
export function pick(corpus: Corpus, standing: Standing, passes: RowTest, limits: Limits): Place[] {
  const { kind } = statisticsOf(corpus);
  const { limit } = limits;
  const [saved, turns] = [false, true].map((isTurn) => {
    const rows = standing.rows.filter((row) => (kind[row] === TURN) === isTurn);
    return bestOf(corpus, new TinyQueue(rows, standing.compare), passes, limits);
  }) as [Place[], Place[]];
  const turnPlaces = Math.max(1, Math.floor(limit / 2), limit - saved.length);
  return [...saved, ...turns.slice(0, turnPlaces)]
    .sort((a, b) => Number(a.isFiller ?? 0) - Number(b.isFiller ?? 0) || standing.compare(a.scored, b.scored))
    .slice(0, limit);
}

function bestOf(corpus: Corpus, queue: TinyQueue<number>, passes: RowTest, { limit, perSession }: Limits): Place[] {
  const { idHash, textHash, piece } = corpus.columns;
  const front: Place[] = [];
  const fillers: Place[] = [];
  const shown = new Set<number>();
  const counts = new Map<string, number>();
  const countOf = (key: string): number => counts.get(key) ?? 0;

  for (let scored = queue.pop(); scored !== undefined && front.length < limit; scored = queue.pop()) {
    const { kind, session } = corpus.facet(scored);
    const isTurn = kind === 'turn';
    const [ofSession, ofEntry, ofText] = [`s${session}`, `e${idHash[scored]}`, `t${textHash[scored]} ${piece[scored]}`];
    if (isTurn && countOf(ofSession) >= perSession) continue;
    const isFiller = countOf(ofEntry) >= WEIGHTS.piecesInFront || (isTurn && countOf(ofText) > 0);
    if (isFiller && fillers.length >= limit) continue;
    const row = speakerFor(corpus, scored, passes);
    const ownSession = `s${corpus.facet(row).session}`;
    if (shown.has(row) || (isTurn && countOf(ownSession) >= perSession)) continue;
    shown.add(row);
    for (const key of [ownSession, ofEntry, ofText]) counts.set(key, countOf(key) + 1);
    (isFiller ? fillers : front).push({ row, scored, isFiller });
  }
  return [...front, ...fillers].slice(0, limit);
}
