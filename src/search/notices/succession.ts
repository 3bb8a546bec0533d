import { basename, dirname, resolve } from 'node:path';
import { addToGroup } from '../../contract/groups.ts';
import type { Notice } from '../../contract/memory.ts';
import { type Corpus, VISIBLE } from '../../index/corpus.ts';
import { asCommit, hashKey } from '../../index/keys.ts';
import { isInside } from '../../project/paths.ts';
import { projectRootOf } from '../../project/project.ts';
import { linkKey } from '../../readers/markdown/formats.ts';
import type { Reference } from '../../sources/source.ts';
import { hashText } from '../../text/hash.ts';
import type { Twins } from '../twins.ts';
import { Reverts } from './reverts.ts';

/** What replaces a memory. `row` is the first row of its entry, if it is known and still there. */
interface Successor {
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
    this.saved ??= buildGraph(corpus);
    const graph = this.saved;
    const own = graph.get(corpus.idHash(row));
    if (corpus.traits(row).kind === 'commit') {
      this.reverts ??= new Reverts(corpus);
      return [...(own ?? []), ...this.reverts.undoing(row)];
    }
    if (own || !graph.size) return own ?? [];
    const twins = this.twins.find(row, (twin) => mayReplace(corpus, twin, row));
    const ofTwins = twins.flatMap((twin) => graph.get(corpus.idHash(twin)) ?? []);
    return ofTwins.filter(
      (successor) => successor.row === undefined || corpus.textHash(successor.row) !== corpus.textHash(row),
    );
  }
}

/** Whether a memory is one of the person's private notes, or global. Nothing that came with a repository replaces it. */
export const isPersonsOwn = (corpus: Corpus, row: number): boolean =>
  corpus.unit(row).source === 'notes' ? !corpus.unit(row).unit.isFromRepository : corpus.traits(row).scope === 'global';

const mayReplace = (corpus: Corpus, row: number, old: number): boolean =>
  !corpus.unit(row).unit.isFromRepository || !isPersonsOwn(corpus, old);

/** The memory of any kind that has this id, or the commit that has this hash. */
export function findNamed(corpus: Corpus, name: string): number | undefined {
  const [row] = corpus.rowsWith('idHash', hashText(name.replace(/(?<=.)#.*/, '')));
  if (row !== undefined || !/^[\da-f]{7,64}$/.test(name)) return row;
  const isCommit = (each: number): boolean => {
    const { hash = '' } = asCommit(corpus.stored(each));
    return corpus.traits(each).kind === 'commit' && (hash.startsWith(name) || name.startsWith(hash));
  };
  return corpus.rowsWithKey(hashKey(name)).find(isCommit);
}

export function supersededNotices(corpus: Corpus, row: number, successors: Successor[]): Notice[] {
  const { kind, succession } = corpus.traits(row);
  const status = succession?.status;
  return successors.map(({ row: successor, partly }) => {
    const by = successor === undefined ? null : corpus.entryId(successor);
    const isRevert = kind === 'commit' && (successor === undefined || corpus.traits(successor).kind === 'commit');
    const [wholly, inPart] = isRevert ? ['Reverted', 'Partly reverted'] : ['Superseded', 'Partly superseded'];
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
  function findInHistory(name: string): number | undefined {
    const row = findNamed(corpus, name);
    return row === undefined || corpus.traits(row).kind === 'memory' ? undefined : row;
  }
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
    for (const reference of supersedes) {
      const old = find(reference.to, row) ?? findInHistory(reference.to);
      if (old !== undefined && mayReplace(corpus, row, old)) link(old, row, reference);
    }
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

// The package whose records a folder holds: `packages/api` for `packages/api/docs/adr`.
const packageOf = (store: string): string => store.replace(/(?:[\\/](?:docs?|architecture))*[\\/][^\\/]+$/i, '');

const numberIn = (name: string, pattern: RegExp): string | undefined => pattern.exec(name)?.[1];

/** Finds the entry that a reference means: by id, by path, by file name, or by record number. */
function createResolver(corpus: Corpus, entries: number[]): (to: string, from: number) => number | undefined {
  const byName = new Map<string, number[]>();
  for (const row of entries) {
    const { source, unit } = corpus.unit(row);
    const names = [`id ${corpus.idHash(row)}`];
    if (corpus.renamed.has(row)) names.push(`id ${hashText(corpus.stored(row).id)}`);
    if (source === 'notes' || source === 'adr')
      names.push(`path ${linkKey(unit.path)}`, `name ${basename(linkKey(unit.path))}`);
    const number = source === 'adr' && numberIn(basename(linkKey(unit.path)), /^(?:adr[-_ ]?)?0*(\d+)/i);
    const alias = corpus.facet(row).succession?.alias;
    if (alias) names.push(`name ${alias.toLowerCase()}`);
    if (number) names.push(`number ${number}`);
    for (const name of names) addToGroup(byName, name, row);
  }
  const roots = new Map<string, string>();
  function projectOf(row: number): string {
    const { directory = '' } = corpus.unit(row).unit;
    if (!roots.has(directory)) roots.set(directory, projectRootOf(directory));
    return roots.get(directory) ?? '';
  }
  return (to, from) => {
    const { path, directory, store } = corpus.unit(from).unit;
    const target = to.replace(/(?<=.)#.*/, '');
    const names = [
      `id ${hashText(target)}`,
      ...[dirname(path), directory ?? ''].map((folder) => `path ${linkKey(resolve(folder, target))}`),
      `name ${basename(linkKey(target))}`,
      `number ${numberIn(target, /^(?:adr)?[-_ #]*0*(\d+)$/i)}`,
    ];
    const distance = (row: number): number => {
      const other = corpus.unit(row).unit;
      return dirname(other.path) === dirname(path) ? 0 : other.store === store ? 1 : 2;
    };
    // Each package numbers its own records, so a number in one of them never means another package's record.
    const isOtherPackage = (row: number): boolean =>
      corpus.unit(from).source === 'adr' && !isInside(packageOf(corpus.unit(row).unit.store ?? ''), path);
    // Between a project and global memory, only an id is taken to be meant. Between two projects, nothing is.
    const isMeant = (row: number, name: string): boolean =>
      projectOf(row) === projectOf(from) || (name.startsWith('id ') && !(projectOf(row) && projectOf(from)));
    for (const name of names) {
      const rows = byName
        .get(name)
        ?.filter((row) => row !== from && isMeant(row, name) && !(name.startsWith('number ') && isOtherPackage(row)));
      if (rows?.length) return rows.sort((a, b) => distance(a) - distance(b))[0];
    }
    return undefined;
  };
}
