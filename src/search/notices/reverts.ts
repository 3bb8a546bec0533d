import { type Corpus, VISIBLE } from '../../index/corpus.ts';
import { commitId, ID_DIGITS, subjectReference } from '../../sources/git/id.ts';
import { hashText } from '../../text/hash.ts';

/** A commit that undoes another. `row` is its first row. */
export interface Revert {
  row: number;
  partly: boolean;
}

/** A revert quotes at least seven digits of a hash, so references are filed under that much of an id. */
const SHORTEST_ID = commitId('0'.repeat(7)).length;
const WHOLE_ID = commitId('0'.repeat(ID_DIGITS)).length;
/** Bounds the walk through reverts of reverts. */
const MOST_LINKS = 1000;
/** How many rows before a revert are read to find the subject that it quotes. */
const FARTHEST_SUBJECT = 5000;

const toLookupKey = (reference: string): string =>
  reference.startsWith('git-') ? reference.slice(0, SHORTEST_ID) : reference;

/** Says which commits of a corpus are reverted. */
export class Reverts {
  private readonly corpus: Corpus;
  private readonly revertsByKey = new Map<string, (Revert & { to: string })[]>();

  constructor(corpus: Corpus) {
    this.corpus = corpus;
    if (!corpus.allTraits.some(({ kind, succession }) => succession && kind === 'commit')) return;
    for (const unit of corpus.units.filter(({ source }) => source === 'git')) {
      for (const row of corpus.rowsOf(unit)) {
        const references = corpus.traits(row).succession?.supersedes;
        if (!references || !this.startsCommit(row)) continue;
        for (const { to, partly = false } of references) {
          if (!this.revertsByKey.get(toLookupKey(to))?.push({ row, to, partly }))
            this.revertsByKey.set(toLookupKey(to), [{ row, to, partly }]);
        }
      }
    }
  }

  /** The reverts that undo the commit to which a row belongs. One that was itself reverted undoes nothing. */
  undoing(row: number, seen = new Set<number>()): Revert[] {
    if (!this.revertsByKey.size || seen.has(row) || seen.size > MOST_LINKS) return [];
    seen.add(row);
    const { id, title = '' } = this.corpus.stored(row);
    const byHash = (this.revertsByKey.get(toLookupKey(id)) ?? []).filter(({ to }) => id.startsWith(to));
    const bySubject = (this.revertsByKey.get(subjectReference(title)) ?? []).filter(
      (revert) => this.quotesNoKnownHash(revert.row) && this.lastTitled(title, revert.row) === id,
    );
    return [...new Map([...byHash, ...bySubject].map((revert) => [revert.row, revert.partly]))]
      .map(([revert, partly]) => ({ row: revert, partly }))
      .filter((revert) => this.undoing(revert.row, seen).every(({ partly }) => partly));
  }

  private startsCommit(row: number): boolean {
    const { corpus } = this;
    return corpus.visibility[row] === VISIBLE && corpus.traits(row).kind === 'commit' && corpus.piece(row) <= 1;
  }

  // A hash that is too short to look up may well be known.
  private quotesNoKnownHash(revert: number): boolean {
    const ids = (this.corpus.traits(revert).succession?.supersedes ?? []).filter(({ to }) => to.startsWith('git-'));
    return ids.every(({ to }) => to.length === WHOLE_ID && !this.corpus.rowsWith('idHash', hashText(to)).length);
  }

  /** The id of the last commit with this subject before a revert, in the same repository. Commits stand newest first. */
  private lastTitled(title: string, revert: number): string | undefined {
    const { corpus } = this;
    const start = corpus.order(revert) + 1;
    const last = corpus.sequence
      .subarray(start, start + FARTHEST_SUBJECT)
      .filter((row) => this.startsCommit(row) && corpus.unit(row).unit.path === corpus.unit(revert).unit.path)
      .find((row) => !corpus.unit(row).unit.unmergedBranch && corpus.stored(row).title === title);
    return last === undefined ? undefined : corpus.stored(last).id;
  }
}
