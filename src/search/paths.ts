// The memories about a file or folder: those that declare it, name it, or changed it under any of its names.
import { isAbsolute, posix } from 'node:path';
import { ROLES } from '../contract/roles.ts';
import type { Corpus } from '../index/corpus.ts';
import { fileKey, renameKey } from '../index/keys.ts';
import { realPath, relativePath } from '../project/paths.ts';
import { type Project, rootAround } from '../project/project.ts';
import { tokenize } from '../text/tokens.ts';
import { landedCommits } from './links.ts';
import { outcomeOf } from './ranking/context.ts';
import { rowsIn } from './ranking/occurrences.ts';
import { phraseOf } from './ranking/query.ts';
import type { Searcher } from './searcher.ts';
import { PATH_SCORES } from './weights.ts';

/** The last words of a path choose the rows that are then read for the whole of it. */
const TELLING_WORDS = 6;

/** A path as memories are compared with it: from the top of the repository, with no slash at either end. */
export function projectPath(path: string, project: Project): string {
  const real = isAbsolute(path) ? realPath(path) : undefined;
  const root = real && rootAround(project, real);
  const relative = root ? relativePath(root, real) : path.replaceAll('\\', '/');
  return posix.normalize(relative).replace(/(?<=.)\/$/, '');
}

/** A file or folder that a search asks about, and perhaps one line of it. */
export interface WantedPath {
  path: string;
  line?: number | undefined;
}

/** Reads a path as editors and compilers print it: `src/a.ts`, `src/a.ts:12`, `src/a.ts:12:5`, `src/a.ts#L12-L20`. */
export function wantedPath(written: string, project: Project): WantedPath {
  const [suffix = '', line] = /(?<=.)(?::|#L)(\d{1,9})(?:[:-]L?\d{1,9})?$/.exec(written) ?? [];
  return {
    path: projectPath(written.slice(0, written.length - suffix.length), project),
    line: Number(line) || undefined,
  };
}

/** The `FILE:LINE` that a query asks about, if it names one line of one known file and is no pasted output. */
export function lineNamedIn(
  { corpus, project }: Searcher,
  query: string,
): { written: string; path: string } | undefined {
  const named = query.split(/[\s`'"()]+/).flatMap((word) => {
    const written = word.replace(/[,.?]$/, '');
    const { path, line } = /(?::|#L)\d/.test(written) ? wantedPath(written, project) : {};
    return path && line ? { written, path, line } : [];
  });
  const [only] = named;
  if (!only || named.length > 1 || query.trim().includes('\n')) return undefined;
  const files = findIndexedFiles(corpus, only.path).filter((file) => `/${file}`.endsWith(`/${only.path}`));
  return files.length === 1 ? { written: only.written, path: `${files[0]}:${only.line}` } : undefined;
}

/** The rows that changed, declare or name one of these files or folders, with their scores before their roles' weights. */
export function rowsAbout(searcher: Searcher, paths: string[], session: string | undefined): Map<number, number> {
  const { corpus, project } = searcher;
  const wanted = paths.map((path) => wantedPath(path, project).path);
  const rows = new Map<number, number>();
  const raise = (row: number, score: number): void => void rows.set(row, Math.max(score, rows.get(row) ?? 0));
  const unweighted = (row: number, score: number): number => score / ROLES[corpus.facet(row).role].weight;
  for (const first of wanted.flatMap((path) => findChanges(corpus, path))) {
    for (const row of corpus.exchangeRows(first)) raise(row, PATH_SCORES.besideChange);
    const outcome = outcomeOf(corpus, first);
    raise(outcome, unweighted(outcome, PATH_SCORES.changed));
  }
  const lexicon = searcher.lexicon(session);
  for (const path of wanted) {
    const tokens = tokenize(path)
      .slice(-TELLING_WORDS)
      .map((token) => ({ ...token, joined: false, marked: undefined }));
    const named = namePattern(path);
    for (const row of rowsIn(phraseOf(tokens, lexicon))) {
      const { content, title = '' } = corpus.stored(row);
      if (named.test(content) || named.test(title)) raise(row, PATH_SCORES.names);
    }
  }
  const declares = corpus.allTraits.map(({ paths: own = [] }) =>
    own.some((each) => wanted.some((path) => overlaps(projectPath(each, project), path))),
  );
  if (declares.includes(true)) {
    for (const row of corpus.sequence) if (declares[corpus.traitsNumber(row)]) raise(row, PATH_SCORES.declares);
  }
  return rows;
}

const escaped = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

// The path as whole names. A lone word such as `test` is a path only beside a slash or in backticks.
function namePattern(path: string): RegExp {
  const name = escaped(path).replaceAll('/', String.raw`[/\\]`);
  const whole = String.raw`(?<![\w.-])${name}(?![\w-]|\.\w)`;
  return new RegExp(/[./A-Z]/.test(path) ? whole : String.raw`${whole}[/\\\x60]|[/\\]${whole}`);
}

// One lies within the other. A declared pattern such as `src/**/*.sql` stands for its folder and its ending.
function overlaps(declared: string, path: string): boolean {
  const star = declared.indexOf('*');
  const base = star < 0 ? declared : posix.dirname(`${declared.slice(0, star)}x`);
  const within = (folder: string, other: string): boolean => folder === '.' || `${other}/`.startsWith(`${folder}/`);
  const ending = star < 0 || !posix.extname(path) ? '' : declared.slice(declared.lastIndexOf('*') + 1);
  return within(path, base) || (within(base, path) && path.endsWith(ending));
}

/** A commit that gave a file a new name. */
interface Rename {
  commit: number;
  from: string;
}

/** The first rows of the exchanges and commits that changed a file, or any file in a folder. */
function findChanges(corpus: Corpus, path: string): number[] {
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
