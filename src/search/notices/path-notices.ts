// Notices for the files that a memory cites, and that have changed or gone since.
import { lstatSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { isAbsent, isSystemError, RecallError } from '../../contract/errors.ts';
import type { Memory, Notice } from '../../contract/memory.ts';
import type { Context } from '../../memory/discover.ts';
import { Git, type GitArguments } from '../../project/git.ts';
import { isInside, relativePath } from '../../project/paths.ts';
import type { Project } from '../../project/project.ts';
import { readPointer } from '../../project/repository.ts';
import { localDay } from '../../text/display.ts';
import { latestMoment } from '../moment.ts';
import { projectPath } from '../paths.ts';

/** The `path_missing` and `path_changed` notices of each of these memories. Where it cannot tell, there are none. */
export async function findPathNotices(memories: Memory[], context: Context): Promise<Map<Memory, Notice[]>> {
  const log = new GitLog(context);
  const { root } = context.project;
  const pairs = memories.map(async (memory): Promise<[Memory, Notice[]]> => {
    const cited = findCitations(memory, context.project, (name) => checkPresence(root, name) === 'present');
    const notices = await Promise.all(cited.map((citation) => checkCitation(citation, memory, root, log)));
    return [memory, notices.filter((notice) => notice !== undefined)];
  });
  return new Map(await Promise.all(pairs));
}

async function checkCitation(
  { path, certain }: Citation,
  memory: Memory,
  root: string,
  log: GitLog,
): Promise<Notice | undefined> {
  const state = checkPresence(root, path);
  if (state === 'present') return changeNotice(path, memory, root, log);
  if (
    state === 'unknown' ||
    checkPresence(root, relativePath(root, join(dirname(memory.origin.path), path))) === 'present'
  ) {
    return undefined;
  }
  // A path that git never knew may be cited from a subdirectory, or be made by a build. In history it is most often an example.
  const isTrusted = certain && memory.kind === 'memory';
  const isGone = (await log.lastChange(path)) !== undefined || (isTrusted && !(await log.mayBeElsewhere(path)));
  return isGone ? { code: 'path_missing', message: `${path} does not exist in the repository now.`, path } : undefined;
}

async function changeNotice(path: string, memory: Memory, root: string, log: GitLog): Promise<Notice | undefined> {
  if (!memory.updated_at || isInside(join(root, path), memory.origin.path)) return undefined;
  const changed = await log.lastChange(path);
  if (changed === undefined || changed <= latestMoment(memory.updated_at)) return undefined;
  const message = `${path} was changed on ${localDay(changed)}, after this was written.`;
  return { code: 'path_changed', message, path };
}

// No symlink on the way is looked through, so that a notice says nothing of what lies outside the repository.
function checkPresence(root: string, path: string): 'present' | 'absent' | 'unknown' {
  if (!isInside(root, join(root, path))) return 'unknown';
  let place = root;
  try {
    for (const name of path.split('/')) {
      place = join(place, name);
      if (lstatSync(place).isSymbolicLink()) return 'unknown';
    }
    return 'present';
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return isAbsent(error) ? 'absent' : 'unknown';
  }
}

/** A path that a memory may be citing. If it is not `certain`, only the repository can tell it from a word. */
interface Citation {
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
function findCitations(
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

/** Notices are a courtesy: what git has not said by then stays unsaid. */
const PATIENCE_MS = 4000;

/** Asks git about paths, one question at a time, and each only once. Any failure is "not known". */
class GitLog {
  private readonly context: Context;
  private readonly answers = new Map<string, Promise<string | undefined>>();
  private last: Promise<unknown> = Promise.resolve();
  private deadline: number | undefined;
  /** Git is not installed, or took too long. */
  private hasGivenUp = false;

  constructor(context: Context) {
    this.context = context;
  }

  /** When a commit last touched the path, in epoch milliseconds. */
  async lastChange(path: string): Promise<number | undefined> {
    const answer = await this.ask('rev-list', '-1', '--timestamp', 'HEAD', '--', `:(literal)${path}`);
    const [seconds, commit] = answer?.split(' ') ?? [];
    // The oldest commit of a shallow clone seems to add every file.
    const cutOff = readPointer(join(this.context.project.repository?.commonDir ?? '', 'shallow'));
    return commit && !cutOff?.includes(commit) ? Number(seconds) * 1000 : undefined;
  }

  /** Whether git ignores the path, or tracks a longer one that ends in it, or could not be asked. */
  async mayBeElsewhere(path: string): Promise<boolean> {
    if (await this.ask('check-ignore', '--no-index', '--', `./${path}`)) return true;
    const files = await this.ask('ls-tree', '-r', '-z', '--name-only', 'HEAD');
    return this.hasGivenUp || [`/${path}\0`, `/${path}/`].some((ending) => files?.includes(ending));
  }

  private ask(...args: GitArguments): Promise<string | undefined> {
    const key = args.join('\0');
    const answer = this.answers.get(key) ?? this.last.then(() => this.run(args));
    if (!this.answers.has(key)) this.last = answer;
    this.answers.set(key, answer);
    return answer;
  }

  private async run(args: GitArguments): Promise<string | undefined> {
    const { environment, project } = this.context;
    if (!project.repository) return undefined;
    const git = Git.find(environment, project);
    this.deadline ??= Date.now() + PATIENCE_MS;
    const timeout = this.deadline - Date.now();
    this.hasGivenUp ||= !git || timeout <= 0;
    if (this.hasGivenUp) return undefined;
    return git?.text(args, { timeout }).catch((error: unknown) => {
      if (!(error instanceof RecallError)) throw error;
      this.hasGivenUp ||= error.details?.timedOut === true;
      return undefined;
    });
  }
}
