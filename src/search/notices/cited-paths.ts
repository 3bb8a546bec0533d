import { isAbsolute } from 'node:path';
import type { Memory } from '../../contract/memory.ts';
import type { Project } from '../../project/project.ts';
import { projectPath } from '../paths.ts';

/** A path that a memory may be citing. If it is not `certain`, only the repository can tell it from a word. */
export interface Citation {
  path: string;
  certain: boolean;
}

const MOST_CITATIONS = 12;
const LONGEST_PATH = 200;
const USUAL_FOLDERS = new Set(['src', 'lib', 'app', 'cmd', 'internal', 'packages', 'scripts', 'test', 'tests', 'docs']);
const NAME = String.raw`[\p{L}\p{N}_.@+-]+`;
const PATH = new RegExp(`^/?${NAME}(?:/${NAME})*/?$`, 'u');
const FILE_NAME = /[^./]{2}\.[a-z][a-z\d]{0,7}$/;

/** The repository paths that a memory declares, or names in its text. None of them leads out of the repository. */
export function findCitations(
  { paths = [], content }: Memory,
  project: Project,
  isAtTop: (name: string) => boolean,
): Citation[] {
  const declared = paths
    .filter((path) => path.length <= LONGEST_PATH && !/[*?{]|:\/\//.test(path))
    .map((path) => ({ path, certain: true }));
  const cited = new Map<string, Citation>();
  for (const { path: written, certain } of [...declared, ...findPathsInText(content, isAtTop)]) {
    const path = projectPath(written, project);
    const isOutside = isAbsolute(path) || /^(?:\.\.?|~|\.git)(?:\/|$)/.test(path) || /\p{Cc}/u.test(path);
    if (!isOutside && !cited.has(path) && cited.size < MOST_CITATIONS) cited.set(path, { path, certain });
  }
  return [...cited.values()];
}

function findPathsInText(text: string, isAtTop: (name: string) => boolean): Citation[] {
  return text.split(/[\s"'()<>[\],;|，。、（）]+/).flatMap((word) => {
    if (word.length > LONGEST_PATH) return [];
    const path = word.replace(/^[`*]+|[`*.:!?]+$/g, '').replace(/(?::\d+){1,2}(?:-\d+)?$|#L\d+.*$/, '');
    if (!PATH.test(path) || path.startsWith('@')) return [];
    const isFile = FILE_NAME.test(path);
    const [top = '', ...below] = path.replace(/^\.?\//, '').split('/');
    // `and/or` is no path. `lodash/fp.js` and `example.com/app.js` are none for certain, unless the project has that folder.
    if (!isFile && !(below.length && (word.startsWith('`') || path.endsWith('/') || below.length > 1))) return [];
    return { path, certain: isFile && below.length > 0 && (USUAL_FOLDERS.has(top) || isAtTop(top)) };
  });
}
