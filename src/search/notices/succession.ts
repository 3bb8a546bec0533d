import type { Notice } from '../../contract/memory.ts';
import { type Corpus, VISIBLE } from '../../index/corpus.ts';
import type { Reference } from '../../readers/source.ts';
import { twinsOf } from '../twins.ts';
import { resolver } from './references.ts';
import { Reverts } from './reverts.ts';

/** What replaces a memory. `row` is the first row of its entry, if it is known and still there. */
export interface Successor {
  row: number | undefined;
  partly: boolean;
}

const graphs = new WeakMap<Corpus, { saved?: Map<number, Successor[]>; reverts?: Reverts }>();

/** What supersedes the entry to which a row belongs, or the same text in another store. */
export function successorsOf(corpus: Corpus, row: number): Successor[] {
  const built = graphs.get(corpus) ?? {};
  graphs.set(corpus, built);
  if (corpus.facet(row).kind === 'commit') {
    built.reverts ??= new Reverts(corpus);
    return built.reverts.undoing(row);
  }
  built.saved ??= buildGraph(corpus);
  const graph = built.saved;
  const { idHash, textHash } = corpus.columns;
  const own = graph.get(idHash[row] as number);
  if (own || !graph.size || corpus.facet(row).kind !== 'memory') return own ?? [];
  const ofTwins = twinsOf(corpus, row, () => true).flatMap((twin) => graph.get(idHash[twin] as number) ?? []);
  return ofTwins.filter((successor) => successor.row === undefined || textHash[successor.row] !== textHash[row]);
}

export function supersededNotices(corpus: Corpus, row: number): Notice[] {
  const { kind, succession } = corpus.facet(row);
  const status = succession?.status;
  const [wholly, inPart] = kind === 'commit' ? ['Reverted', 'Partly reverted'] : ['Superseded', 'Partly superseded'];
  return successorsOf(corpus, row).map(({ row: successor, partly }) => {
    const by = successor === undefined ? null : corpus.entryId(successor);
    const verb = partly ? inPart : wholly;
    const unnamed =
      status && !status.endsWith('superseded') ? `This was ${status}.` : `${verb}; no successor was found.`;
    return { code: 'superseded', message: by ? `${verb} by ${by}.` : unnamed, by, ...(partly ? { partly } : {}) };
  });
}

function buildGraph(corpus: Corpus): Map<number, Successor[]> {
  const graph = new Map<number, Successor[]>();
  if (!corpus.facets.some(({ kind, succession }) => succession && kind === 'memory')) return graph;
  const { idHash, piece } = corpus.columns;
  const entries = [...corpus.sequence].filter(
    (row) => corpus.facet(row).kind === 'memory' && (piece[row] as number) <= 1 && corpus.visibility[row] === VISIBLE,
  );
  const find = resolver(corpus, entries);
  function link(old: number | undefined, row: number | undefined, { partly = false }: Partial<Reference>): void {
    if (old === undefined || old === row) return;
    const known = graph.get(idHash[old] as number) ?? [];
    const same = known.find((successor) => successor.row === row);
    const isPartly = partly || corpus.facet(old).succession?.status === 'partly superseded';
    if (same) same.partly ||= isPartly;
    else graph.set(idHash[old] as number, [...known, { row, partly: isPartly }]);
  }
  for (const row of entries) {
    const { supersedes = [], supersededBy = [] } = corpus.facet(row).succession ?? {};
    for (const reference of supersedes) link(find(reference.to, row), row, reference);
    for (const reference of supersededBy) {
      const successor = find(reference.to, row);
      if (successor !== undefined) link(row, successor, reference);
    }
  }
  for (const row of entries) {
    const { status, supersededBy = [] } = corpus.facet(row).succession ?? {};
    const lost = supersededBy.find(({ to }) => find(to, row) === undefined);
    if ((status || lost) && !graph.has(idHash[row] as number)) link(row, undefined, lost ?? {});
  }
  return graph;
}
