import { basename, dirname, resolve } from 'node:path';
import type { Corpus } from '../../index/corpus.ts';
import { projectRootOf } from '../../project/project.ts';
import { hashText } from '../../text/hash.ts';

const fileKey = (path: string): string => path.toLowerCase().replace(/\.md$/, '');
const numberIn = (name: string, pattern: RegExp): string | undefined => pattern.exec(name)?.[1];

/** Finds the entry that a reference means: by id, by path, by file name, or by record number. */
export function resolver(corpus: Corpus, entries: number[]): (to: string, from: number) => number | undefined {
  const byName = new Map<string, number[]>();
  for (const row of entries) {
    const { source, unit } = corpus.unit(row);
    const names = [`id ${corpus.renamed.has(row) ? hashText(corpus.stored(row).id) : corpus.columns.idHash[row]}`];
    if (source === 'notes' || source === 'adr')
      names.push(`path ${fileKey(unit.path)}`, `name ${fileKey(basename(unit.path))}`);
    const number = source === 'adr' && numberIn(basename(unit.path), /^(?:adr[-_ ]?)?0*(\d+)/i);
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
    const { path, directory } = corpus.unit(from).unit;
    const target = to.replace(/(?<=.)#.*/, '');
    const names = [
      `id ${hashText(target)}`,
      ...[dirname(path), directory ?? ''].map((folder) => `path ${fileKey(resolve(folder, target))}`),
      `name ${fileKey(basename(target))}`,
      `number ${numberIn(target, /^(?:adr)?[-_ #]*0*(\d+)$/i)}`,
    ];
    const distance = (row: number): number => Number(dirname(corpus.unit(row).unit.path) !== dirname(path));
    // Between a project and global memory, only an id is taken to be meant. Between two projects, nothing is.
    const isMeant = (row: number, name: string): boolean =>
      projectOf(row) === projectOf(from) || (name.startsWith('id ') && !(projectOf(row) && projectOf(from)));
    for (const name of names) {
      const rows = byName.get(name)?.filter((row) => row !== from && isMeant(row, name));
      if (rows?.length) return rows.sort((a, b) => distance(a) - distance(b))[0];
    }
    return undefined;
  };
}
