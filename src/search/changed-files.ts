// The exchanges and commits that changed a file, under its present name or an earlier one.
import type { Corpus } from '../index/corpus.ts';
import { fileKey, renameKey } from '../index/keys.ts';

/** The first rows of the exchanges and commits that changed a file, or any file in a folder. */
export function findChanges(corpus: Corpus, path: string): number[] {
  const { time } = corpus.columns;
  const rows: number[] = [];
  // Each name, with the time at which the file gave it up. Another file may have taken it since.
  const names = new Map(findIndexedFiles(corpus, path).map((name) => [name, Number.POSITIVE_INFINITY]));
  for (const [name, until] of names) {
    const isInTime = (row: number): boolean => !((time[row] as number) > until);
    for (const row of corpus.rowsWithKey(fileKey(name))) if (isInTime(row)) rows.push(row);
    for (const key of corpus.keys(renameKey(name))) {
      const moves = corpus.rowsWithKey(key).filter(isInTime);
      const earlier = key.slice(renameKey(name).length);
      if (moves.length && !names.has(earlier)) names.set(earlier, Math.max(...moves.map((row) => time[row] as number)));
    }
  }
  return [...new Set(rows)];
}

// The file itself, those in the folder or, if there are none, those whose path ends this way.
function findIndexedFiles(corpus: Corpus, path: string): string[] {
  const filesUnder = (prefix: string): string[] =>
    corpus.keys(fileKey(prefix)).map((key) => key.slice(fileKey('').length));
  if (path === '.') return filesUnder('');
  const exact = filesUnder(path).filter((file) => file === path || file.startsWith(`${path}/`));
  const isLive = exact.some((file) => corpus.rowsWithKey(fileKey(file)).length);
  return isLive ? exact : filesUnder('').filter((file) => `/${file}/`.includes(`/${path}/`));
}
