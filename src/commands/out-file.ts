// Writes the one file that `view` or `export` makes. The worker may run `recall` unasked, and stored text may steer it,
// so `--out` can neither replace another file nor put one where an agent or a shell would load it.
import {
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  ftruncateSync,
  lstatSync,
  openSync,
  readSync,
  realpathSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, extname, join, resolve, sep } from 'node:path';
import { agentHome } from '../agents/agent.ts';
import { AGENTS } from '../agents/all.ts';
import { invalid, isSystemError, messageOf, RecallError } from '../contract/errors.ts';
import { ifPossible } from '../index/cache/folders.ts';
import type { Index } from '../memory/open.ts';
import { configHome, dataHome, expandHome, tempHome } from '../project/environment.ts';
import { isInside, quietList, quietStat, realPath } from '../project/paths.ts';

/** A kind of file that a command writes. */
export interface OutKind {
  /** What messages call it. */
  noun: string;
  /** Its name where `--out` gives none. Any other name must have the same extension. */
  name: string;
  /** How every file of this kind begins. Only such a file is replaced. */
  opening: string;
}

/** Writes a file that only its owner can read, at `out` or else in the project's private cache. Gives its path. */
export function writeOutFile(index: Index, kind: OutKind, out: string | undefined, contents: string): string {
  const path = out === undefined ? findPrivatePath(index, kind) : checkPath(index, kind, out);
  try {
    write(path, kind, contents);
    return path;
  } catch (error) {
    if (!isSystemError(error)) throw error;
    const message = `Cannot write ${path} (${messageOf(error)}). Name another file with --out.`;
    throw new RecallError('STORE_ERROR', message, { path });
  }
}

function findPrivatePath({ cacheFolders }: Index, { name }: OutKind): string {
  const folder = cacheFolders.find((each) => ifPossible(() => each.create()));
  if (!folder) throw new RecallError('STORE_ERROR', 'No cache folder can be written. Name a file with --out.');
  return join(realPath(folder.path), name);
}

/** Hidden folders, and those such as `profile.d` whose every file is run. */
const SETTINGS_FOLDER = /^\.|\.d$/i;
/** Some agents and shells load every file that lies directly in a folder with such a name. */
const LOADED_FOLDER = /^(?:rules|hooks|workflows|commands|prompts|completions|site-functions)$/i;

function checkPath(index: Index, { noun, name }: OutKind, out: string): string {
  const typed = resolve(expandHome(out, index.environment));
  const file = basename(typed);
  // On Windows, `CLAUDE.md:a.html` creates CLAUDE.md.
  if (extname(file).toLowerCase() !== extname(name) || /^\.|[:\p{Cc}]/u.test(file)) {
    throw invalid(`--out must name a file that ends in ${extname(name)}, such as ${name}, and is not hidden.`);
  }
  const folder = realPath(dirname(typed));
  if (!quietStat(folder)?.isDirectory()) throw invalid(`There is no folder ${folder}. Create it, or change --out.`);
  const path = join(folder, file);
  const isLoaded =
    folder.split(sep).some((part) => SETTINGS_FOLDER.test(part)) ||
    LOADED_FOLDER.test(basename(folder)) ||
    listGuarded(index, path).some((guarded) => isInside(guarded.toLowerCase(), path.toLowerCase()));
  if (isLoaded) {
    throw invalid(`No ${noun} is written in ${folder}, where agents or shells may load it. Choose an ordinary folder.`);
  }
  return path;
}

/** The real paths of every store of memory and folder of settings. */
function listGuarded({ environment, project, discovery, cacheFolders }: Index, path: string): string[] {
  const tops = [environment.home, ...project.roots].map(realPath);
  // A manager of dotfiles makes `~/.claude` a link to an ordinary folder.
  const hidden = tops.flatMap((top) => quietList(top).flatMap((name) => (name[0] === '.' ? join(top, name) : [])));
  const homes = AGENTS.flatMap(({ home, install }) => [home, install?.settings].flatMap((each) => each ?? []));
  const isTemporary = isInside(realPath(tempHome(environment)), path);
  return [
    ...hidden,
    ...homes.map((home) => agentHome(home, environment)),
    ...discovery.places.map((place) => place.path),
    ...cacheFolders.map((folder) => folder.path),
    // Windows keeps the temp folder in AppData.
    ...(isTemporary ? ['Library'] : ['Library', 'AppData']).map((name) => join(environment.home, name)),
    configHome(environment),
    dataHome(environment),
    '/etc',
  ]
    .map(realPath)
    .filter((guarded) => !tops.includes(guarded));
}

const { O_CREAT, O_EXCL, O_NOFOLLOW, O_NONBLOCK, O_RDWR } = constants;

// What is judged is the open file, and that is also what is written, so nothing can take its place in between.
function write(path: string, { noun, opening }: OutKind, contents: string): void {
  const refusal = invalid(`${path} exists, and is not an earlier ${noun} of yours. Move it away, or change --out.`);
  const earlier = lstatSync(path, { throwIfNoEntry: false });
  if (earlier && !earlier.isFile()) throw refusal;
  const file = openSync(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | (earlier ? 0 : O_CREAT | O_EXCL), 0o600);
  try {
    const { ino, nlink, uid } = fstatSync(file);
    const isAtPath = realpathSync.native(dirname(path)) === dirname(path) && lstatSync(path).ino === ino;
    if (!isAtPath || nlink > 1) throw refusal;
    if (earlier) {
      const start = Buffer.alloc(Buffer.byteLength(opening));
      readSync(file, start, 0, start.length, 0);
      if (start.toString() !== opening || uid !== (process.getuid?.() ?? uid)) throw refusal;
      fchmodSync(file, 0o600);
      ftruncateSync(file);
    }
    writeFileSync(file, contents);
  } finally {
    closeSync(file);
  }
}
