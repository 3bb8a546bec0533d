// One text may lie in several stores. It is listed once, and names the others.
import { type Corpus, piecesFrom } from '../index/corpus.ts';
import type { RowTest } from './types.ts';

/** Finds the same text in other stores. A turn's twins are turns, and no other memory's are. */
export class Twins {
  private readonly corpus: Corpus;
  private readonly rowsByText = new Map<number, number[]>();

  constructor(corpus: Corpus) {
    this.corpus = corpus;
  }

  /** The first entry with a row's text in each other store, as the piece that corresponds to this row. */
  find(row: number, passes: RowTest): number[] {
    const { corpus } = this;
    const isTurn = corpus.traits(row).kind === 'turn';
    const hash = corpus.textHash(row);
    const alike = this.rowsByText.get(hash) ?? corpus.rowsWith('textHash', hash);
    this.rowsByText.set(hash, alike);
    const stores = new Set([storeOf(corpus, row)]);
    const twins: number[] = [];
    for (const other of alike) {
      const store = storeOf(corpus, other);
      if (stores.has(store) || (corpus.traits(other).kind === 'turn') !== isTurn) continue;
      const twin = piecesFrom(corpus, other)[Math.max(0, corpus.piece(row) - 1)] ?? other;
      if (!passes(twin)) continue;
      stores.add(store);
      twins.push(twin);
    }
    return twins;
  }

  /** The row that is shown for this one and its twins. It is the same for every query, so that ids stay put. */
  chooseShown(row: number, passes: RowTest): number {
    const [first] = this.find(row, passes);
    return first !== undefined && this.corpus.order(first) < this.corpus.order(row) ? first : row;
  }
}

/** The rows, without those whose text an earlier store has too. */
export function withoutTwins(corpus: Corpus, rows: number[]): number[] {
  const firstStores = new Map<number, string>();
  const inOrder = rows.toSorted((a, b) => corpus.order(a) - corpus.order(b));
  return inOrder.filter((row) => {
    const store = storeOf(corpus, row);
    const key = corpus.textHash(row) * (corpus.facet(row).kind === 'turn' ? -1 : 1);
    if (!firstStores.has(key)) firstStores.set(key, store);
    return firstStores.get(key) === store;
  });
}

function storeOf(corpus: Corpus, row: number): string {
  const { source, unit } = corpus.unit(row);
  return `${source} ${unit.store ?? ''}`;
}
