import { isAbsolute, posix } from 'node:path';
import { ROLES } from '../contract/roles.ts';
import { realPath, relativePath } from '../project/paths.ts';
import { type Project, rootAround } from '../project/project.ts';
import { tokenize } from '../text/tokens.ts';
import { findChanges } from './changed-files.ts';
import { phraseOf } from './ranking/concepts.ts';
import { outcomeOf } from './ranking/context.ts';
import { rowsIn } from './ranking/occurrences.ts';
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
