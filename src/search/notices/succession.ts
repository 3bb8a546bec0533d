import type { Notice } from '../../contract/memory.ts';
import { type Corpus, VISIBLE } from '../../index/corpus.ts';
import type { Reference } from '../../sources/source.ts';
import type { Twins } from '../twins.ts';
import { createResolver } from './references.ts';
import { Reverts } from './reverts.ts';

/** What replaces a memory. `row` is the first row of its entry, if it is known and still there. */
export interface Successor {
  row: number | undefined;
  partly: boolean;
}

/** Says what supersedes a memory or reverts a commit. Each graph is built when it is first needed. */
export class Successors {
  private readonly corpus: Corpus;
  private readonly twins: Twins;
  private saved: Map<number, Successor[]> | undefined;
  private reverts: Reverts | undefined;

  constructor(corpus: Corpus, twins: Twins) {
    this.corpus = corpus;
    this.twins = twins;
  }

  /** What supersedes the entry to which a row belongs, or the same text in another store. */
  find(row: number): Successor[] {
    const { corpus } = this;
    if (corpus.traits(row).kind === 'commit') {
      this.reverts ??= new Reverts(corpus);
      return this.reverts.undoing(row);
    }
    this.saved ??= buildGraph(corpus);
    const graph = this.saved;
    if (!graph.size) return [];
    const own = graph.get(corpus.idHash(row));
    if (own || corpus.traits(row).kind !== 'memory') return own ?? [];
    const ofTwins = this.twins.find(row, () => true).flatMap((twin) => graph.get(corpus.idHash(twin)) ?? []);
    return ofTwins.filter(
      (successor) => successor.row === undefined || corpus.textHash(successor.row) !== corpus.textHash(row),
    );
  }
}

export function supersededNotices(corpus: Corpus, row: number, successors: Successor[]): Notice[] {
  const { kind, succession } = corpus.traits(row);
  const status = succession?.status;
  const [wholly, inPart] = kind === 'commit' ? ['Reverted', 'Partly reverted'] : ['Superseded', 'Partly superseded'];
  return successors.map(({ row: successor, partly }) => {
    const by = successor === undefined ? null : corpus.entryId(successor);
    const verb = partly ? inPart : wholly;
    const unnamed =
      status && !status.endsWith('superseded') ? `This was ${status}.` : `${verb}; no successor was found.`;
    return { code: 'superseded', message: by ? `${verb} by ${by}.` : unnamed, by, ...(partly ? { partly } : {}) };
  });
}

function buildGraph(corpus: Corpus): Map<number, Successor[]> {
  const graph = new Map<number, Successor[]>();
  if (!corpus.allTraits.some(({ kind, succession }) => succession && kind === 'memory')) return graph;
  const entries = corpus
    .unitsWithKind('memory')
    .flatMap((unit) => [...corpus.rowsOf(unit)])
    .filter(
      (row) => corpus.traits(row).kind === 'memory' && corpus.piece(row) <= 1 && corpus.visibility[row] === VISIBLE,
    );
  const find = createResolver(corpus, entries);
  function link(old: number | undefined, row: number | undefined, { partly = false }: Partial<Reference>): void {
    if (old === undefined || old === row) return;
    const known = graph.get(corpus.idHash(old)) ?? [];
    const same = known.find((successor) => successor.row === row);
    const isPartly = partly || corpus.traits(old).succession?.status === 'partly superseded';
    if (same) same.partly ||= isPartly;
    else graph.set(corpus.idHash(old), [...known, { row, partly: isPartly }]);
  }
  for (const row of entries) {
    const { supersedes = [], supersededBy = [] } = corpus.traits(row).succession ?? {};
    for (const reference of supersedes) link(find(reference.to, row), row, reference);
    for (const reference of supersededBy) {
      const successor = find(reference.to, row);
      if (successor !== undefined) link(row, successor, reference);
    }
  }
  for (const row of entries) {
    const { status, supersededBy = [] } = corpus.traits(row).succession ?? {};
    const lost = supersededBy.find(({ to }) => find(to, row) === undefined);
    if ((status || lost) && !graph.has(corpus.idHash(row))) link(row, undefined, lost ?? {});
  }
  return graph;
}
