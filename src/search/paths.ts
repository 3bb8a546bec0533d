import { isAbsolute, posix } from 'node:path';
import type { Index } from '../index/open.ts';
import { realPath, relativePath } from '../project/paths.ts';
import { type Project, rootAround } from '../project/project.ts';
import { tokenize } from '../text/tokens.ts';
import { phraseOf } from './ranking/concepts.ts';
import { Lexicon } from './ranking/lexicon.ts';
import { rowsIn } from './ranking/occurrences.ts';

/** The last words of a path choose the rows that are then read for the whole of it. */
const TELLING_WORDS = 6;

/** A path as memories are compared with it: from the top of the repository, with no slash at either end. */
export function projectPath(path: string, project: Project): string {
  const real = isAbsolute(path) ? realPath(path) : undefined;
  const root = real && rootAround(project, real);
  const relative = root ? relativePath(root, real) : path.replaceAll('\\', '/');
  return posix.normalize(relative).replace(/(?<=.)\/$/, '');
}

/** The rows that declare one of these files or folders, or name it in their text. Declaring scores 2, naming 1. */
export function rowsAbout({ corpus, project }: Index, paths: string[], open: Uint8Array): Map<number, number> {
  const wanted = paths.map((path) => projectPath(path, project));
  const rows = new Map<number, number>();
  const lexicon = Lexicon.of(corpus, open);
  for (const path of wanted) {
    const tokens = tokenize(path)
      .slice(-TELLING_WORDS)
      .map((token) => ({ ...token, joined: false, marked: undefined }));
    const named = namePattern(path);
    for (const row of rowsIn(phraseOf(tokens, lexicon))) {
      const { content, title = '' } = corpus.stored(row);
      if (named.test(content) || named.test(title)) rows.set(row, 1);
    }
  }
  const declares = corpus.facets.map(({ paths: own = [] }) =>
    own.some((each) => wanted.some((path) => overlaps(projectPath(each, project), path))),
  );
  if (declares.includes(true)) {
    for (const row of corpus.sequence) if (declares[corpus.columns.facet[row] as number]) rows.set(row, 2);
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
