// The exchanges and commits that changed a file, under its present name or an earlier one.
import type { Corpus } from '../index/corpus.ts';
import { fileKey, renameKey } from '../index/keys.ts';
import { landedCommits } from './links.ts';

/** A commit that gave a file a new name. */
interface Rename {
  commit: number;
  from: string;
}

/** The first rows of the exchanges and commits that changed a file, or any file in a folder. */
export function findChanges(corpus: Corpus, path: string): number[] {
  const rows = findIndexedFiles(corpus, path).flatMap((name) => {
    const isInFolder = !`/${name}`.endsWith(`/${path}`);
    // A folder's history also has the files that had this name before.
    return [...(isInFolder ? corpus.rowsWithKey(fileKey(name)) : []), ...followFile(corpus, name)];
  });
  return [...new Set(rows)];
}

// As in `git log --follow`, a name counts between the commit that gave it to the file and the one that took it away.
function followFile(corpus: Corpus, name: string, givenUpIn?: number): number[] {
  const hadName = (row: number): boolean => givenUpIn === undefined || cameBefore(corpus, row, givenUpIn);
  const renames = findRenames(corpus, name).filter(({ commit }) => hadName(commit));
  const precedesRename = (row: number): boolean => renames.some(({ commit }) => isOlderCommit(corpus, row, commit));
  const latest = renames.filter(({ commit }) => !precedesRename(commit));
  return [
    ...corpus.rowsWithKey(fileKey(name)).filter((row) => hadName(row) && !precedesRename(row)),
    ...latest.flatMap(({ from, commit }) => followFile(corpus, from, commit)),
  ];
}

function findRenames(corpus: Corpus, to: string): Rename[] {
  const prefix = renameKey(to);
  return corpus
    .keys(prefix)
    .flatMap((key) => corpus.rowsWithKey(key).map((commit) => ({ commit, from: key.slice(prefix.length) })));
}

// A repository's commits are read in git's order, newest first. Their times say less: a rebase makes them all equal.
const isOlderCommit = (corpus: Corpus, row: number, other: number): boolean =>
  corpus.traits(row).kind === 'commit' &&
  corpus.unit(row).unit.path === corpus.unit(other).unit.path &&
  corpus.order(row) > corpus.order(other);

// An exchange is placed by its time, unless all the commits that it made are later.
function cameBefore(corpus: Corpus, row: number, commit: number): boolean {
  if (corpus.traits(row).kind === 'commit') return isOlderCommit(corpus, row, commit);
  if (corpus.time(row) > corpus.time(commit)) return false;
  const made = landedCommits(corpus, row);
  return made.length === 0 || !made.every((own) => isOlderCommit(corpus, commit, own));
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
