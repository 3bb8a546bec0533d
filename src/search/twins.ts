import type { Corpus, IndexedUnit } from '../index/corpus.ts';
import { countRows, type Totals, TURN } from '../index/totals.ts';
import { piecesFrom } from '../memory/visibility.ts';
import type { RowTest } from './filter.ts';

/** Finds the same text in other stores. A turn's twins are turns, and no other memory's are. */
export class Twins {
  private readonly corpus: Corpus;
  /** By whether it is turns that are meant: whether several stores have any. */
  private readonly areSpread = new Map<boolean, boolean>();
  private readonly rowsByText = new Map<number, number[]>();

  constructor(corpus: Corpus) {
    this.corpus = corpus;
  }

  /** The first entry with a row's text in each other store, as the piece that corresponds to this row. */
  find(row: number, passes: RowTest): number[] {
    const { corpus } = this;
    const isTurn = corpus.traits(row).kind === 'turn';
    if (!this.isInSeveralStores(isTurn)) return [];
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

  private isInSeveralStores(isTurn: boolean): boolean {
    let isSpread = this.areSpread.get(isTurn);
    if (isSpread === undefined) {
      const hasAny = (totals: Totals): boolean => (isTurn ? totals[TURN] !== 0 : totals[TURN] !== countRows(totals));
      const units = this.corpus.units.filter(({ record }) => hasAny(record.totals as Totals));
      const [first] = units as [IndexedUnit];
      isSpread = units.some(({ source, unit }) => source !== first.source || unit.store !== first.unit.store);
      this.areSpread.set(isTurn, isSpread);
    }
    return isSpread;
  }
}

export function storeOf(corpus: Corpus, row: number): string {
  const { source, unit } = corpus.unit(row);
  return `${source} ${unit.store ?? ''}`;
}
