import { basename, dirname, resolve } from 'node:path';
import type { Notice } from '../../contract/memory.ts';
import { type Corpus, VISIBLE } from '../../index/corpus.ts';
import type { Reference } from '../../sources/source.ts';
import { hashText } from '../../text/hash.ts';

/** What replaces a memory. `row` is the first row of its entry, if it is known and still there. */
export interface Successor {
  row: number | undefined;
  partly: boolean;
}

const graphs = new WeakMap<Corpus, Map<number, Successor[]>>();

/** What supersedes the entry to which a row belongs. */
export function successorsOf(corpus: Corpus, row: number): Successor[] {
  const graph = graphs.get(corpus) ?? buildGraph(corpus);
  graphs.set(corpus, graph);
  return graph.get(corpus.columns.idHash[row] as number) ?? [];
}

export function supersededNotices(corpus: Corpus, row: number): Notice[] {
  const status = corpus.facet(row).succession?.status;
  return successorsOf(corpus, row).map(({ row: successor, partly }) => {
    const by = successor === undefined ? null : (corpus.renamed.get(successor) ?? corpus.stored(successor).id);
    const verb = partly ? 'Partly superseded' : 'Superseded';
    const unnamed =
      status === 'deprecated' || status === 'rejected' ? `This was ${status}.` : `${verb}; no successor was found.`;
    return { code: 'superseded', message: by ? `${verb} by ${by}.` : unnamed, by, ...(partly ? { partly } : {}) };
  });
}

function buildGraph(corpus: Corpus): Map<number, Successor[]> {
  const graph = new Map<number, Successor[]>();
  if (!corpus.facets.some(({ succession }) => succession)) return graph;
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

const fileKey = (path: string): string => path.toLowerCase().replace(/\.md$/, '');
const numberIn = (name: string, pattern: RegExp): string | undefined => pattern.exec(name)?.[1];

// Finds the entry that a reference means: by id, by path, by file name, or by record number.
function resolver(corpus: Corpus, entries: number[]): (to: string, from: number) => number | undefined {
  const byName = new Map<string, number[]>();
  for (const row of entries) {
    const { source, unit } = corpus.unit(row);
    const names = [`id ${corpus.columns.idHash[row]}`];
    if (source === 'notes' || source === 'adr')
      names.push(`path ${fileKey(unit.path)}`, `name ${fileKey(basename(unit.path))}`);
    const number = source === 'adr' && numberIn(basename(unit.path), /^(?:adr[-_ ]?)?0*(\d+)/i);
    if (number) names.push(`number ${number}`);
    for (const name of names) byName.set(name, [...(byName.get(name) ?? []), row]);
  }
  return (to, from) => {
    const { path, directory } = corpus.unit(from).unit;
    const target = to.replace(/(?<=.)#.*/, '');
    const names = [
      `id ${hashText(target)}`,
      ...[dirname(path), directory ?? ''].map((folder) => `path ${fileKey(resolve(folder, target))}`),
      `name ${fileKey(basename(target))}`,
      `number ${numberIn(target, /^(?:adr)?[-_ #]*0*(\d+)$/i)}`,
    ];
    const distance = (row: number): number => Number(dirname(corpus.unit(row).unit.path) !== dirname(path));
    const isNear = (row: number): boolean => !directory || (corpus.unit(row).unit.directory ?? directory) === directory;
    for (const name of names) {
      const rows = byName.get(name)?.filter((row) => row !== from && (isNear(row) || name.startsWith('id ')));
      if (rows?.length) return rows.sort((a, b) => distance(a) - distance(b))[0];
    }
    return undefined;
  };
}
