import { basename, dirname, resolve } from 'node:path';
import type { Corpus } from '../../index/corpus.ts';
import { isInside } from '../../project/paths.ts';
import { projectRootOf } from '../../project/project.ts';
import { isFolderPage, withoutExtension } from '../../readers/markdown/walk.ts';
import { hashText } from '../../text/hash.ts';

// A link may leave out the extension or name the published page. `0007-solr/README.md` goes by its folder.
function fileKey(path: string): string {
  const page = path.toLowerCase().replace(/\.html$/, '');
  return isFolderPage(page) ? dirname(page) : withoutExtension(page);
}

// The package whose records a folder holds: `packages/api` for `packages/api/docs/adr`.
const packageOf = (store: string): string => store.replace(/(?:[\\/](?:docs?|architecture))*[\\/][^\\/]+$/i, '');

const numberIn = (name: string, pattern: RegExp): string | undefined => pattern.exec(name)?.[1];

/** Finds the entry that a reference means: by id, by path, by file name, or by record number. */
export function createResolver(corpus: Corpus, entries: number[]): (to: string, from: number) => number | undefined {
  const byName = new Map<string, number[]>();
  for (const row of entries) {
    const { source, unit } = corpus.unit(row);
    const names = [`id ${corpus.renamed.has(row) ? hashText(corpus.stored(row).id) : corpus.idHash(row)}`];
    if (source === 'notes' || source === 'adr')
      names.push(`path ${fileKey(unit.path)}`, `name ${basename(fileKey(unit.path))}`);
    const number = source === 'adr' && numberIn(basename(fileKey(unit.path)), /^(?:adr[-_ ]?)?0*(\d+)/i);
    const alias = corpus.facet(row).succession?.alias;
    if (alias) names.push(`name ${alias.toLowerCase()}`);
    if (number) names.push(`number ${number}`);
    for (const name of names) if (!byName.get(name)?.push(row)) byName.set(name, [row]);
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
      ...[dirname(path), directory ?? ''].map((folder) => `path ${fileKey(resolve(folder, target))}`),
      `name ${basename(fileKey(target))}`,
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
