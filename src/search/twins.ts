import type { Corpus, IndexedUnit } from '../index/corpus.ts';
import { piecesFrom } from '../index/visibility.ts';
import type { RowTest } from './filter.ts';

/** The same text in other stores: the first such entry of each, as the piece that corresponds to this row. */
export function twinsOf(corpus: Corpus, row: number, passes: RowTest): number[] {
  if (hasOneStore(corpus)) return [];
  const { piece, textHash } = corpus.columns;
  const isTurn = corpus.facet(row).kind === 'turn';
  const stores = new Set([storeOf(corpus, row)]);
  const twins: number[] = [];
  for (const other of corpus.rowsWith('textHash', textHash[row] as number)) {
    const store = storeOf(corpus, other);
    if (stores.has(store) || (corpus.facet(other).kind === 'turn') !== isTurn) continue;
    const twin = piecesFrom(corpus, other)[Math.max(0, (piece[row] as number) - 1)] ?? other;
    if (!passes(twin)) continue;
    stores.add(store);
    twins.push(twin);
  }
  return twins;
}

/** The row that speaks for this one and its twins. It is the same for every query, so that ids stay put. */
export function speakerFor(corpus: Corpus, row: number, passes: RowTest): number {
  const [first] = twinsOf(corpus, row, passes);
  return first !== undefined && (corpus.order[first] as number) < (corpus.order[row] as number) ? first : row;
}

const storeCounts = new WeakMap<Corpus, number>();

function hasOneStore(corpus: Corpus): boolean {
  const count = storeCounts.get(corpus) ?? new Set(corpus.units.map(nameOf)).size;
  storeCounts.set(corpus, count);
  return count === 1;
}

const nameOf = ({ source, unit }: IndexedUnit): string => `${source} ${unit.store ?? ''}`;

export const storeOf = (corpus: Corpus, row: number): string => nameOf(corpus.unit(row));
