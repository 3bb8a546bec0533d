import { type Dirent, lstatSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, extname, sep } from 'node:path';
import { isAbsent, systemCodeOf } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { isInside, quietStat, realPath, relativePath } from '../../project/paths.ts';
import type { Scan } from '../../sources/source.ts';
import { listFolder, statFile } from '../files.ts';
import { isMarkdown } from './formats.ts';

/** Is told where a search looked, and what it could not read. A `Scan` is one. */
export interface Reporter extends Pick<Scan, 'looked' | 'warn' | 'fail'> {
  /** Told of each file and folder before it is looked at, so that a later change can be seen. */
  opening?(path: string): void;
}

export interface MarkdownFile {
  path: string;
  /** `path` with its symlinks resolved: the same for every way to one file. */
  real: string;
  stats: Stats;
}

export interface WalkOptions {
  /** A real folder out of which no symlink is followed. */
  confinedTo?: string;
  /** Which files are wanted, by name. Default: Markdown. */
  accepts?: (name: string) => boolean;
  /** Told of each file that is not wanted. */
  onOtherFile?: (path: string) => void;
}

interface Walk extends WalkOptions {
  scan: Reporter;
  accepts: (name: string) => boolean;
  files: Map<string, MarkdownFile>;
  folders: Set<string>;
  links: { path: string; depth: number }[];
}

const NOT_NOTES = new Set(['.git', 'node_modules']);

/** The Markdown files under a folder, each once. Given a file, it finds that file. */
export function findMarkdown(scan: Reporter, folder: string, options: WalkOptions = {}): MarkdownFile[] {
  const top = follow(scan, folder, options);
  if (!top) return [];
  const { accepts = isMarkdown } = options;
  if (!top.stats.isDirectory()) return accepts(folder) && isReadable(scan, top, options) ? [top] : [];
  const walk: Walk = { ...options, accepts, scan, files: new Map(), folders: new Set(), links: [] };
  enterFolder(walk, folder, top.real, 0);
  // Links come last, so that a file is known by its own name where it has one. The list grows as they are entered.
  for (const { path, depth } of walk.links) enterLink(walk, path, depth, top.real);
  return [...walk.files.values()];
}

/** One regular file, if it is there and may be read. */
export function findFile(scan: Reporter, path: string, options: WalkOptions = {}): MarkdownFile | undefined {
  const file = follow(scan, path, options);
  return file && isReadable(scan, file, options) ? file : undefined;
}

function enterFolder(walk: Walk, folder: string, real: string, depth: number): void {
  if (walk.folders.has(real)) return;
  walk.folders.add(real);
  walk.scan.opening?.(folder);
  if (depth > LIMITS.folderDepth) {
    skip(walk.scan, folder, `it is more than ${LIMITS.folderDepth} folders deep. Move its notes higher up`);
    return;
  }
  for (const entry of listFolder(walk.scan, folder)) {
    if (!NOT_NOTES.has(entry.name)) visit(walk, entry, folder + sep + entry.name, real + sep + entry.name, depth);
  }
}

function visit(walk: Walk, entry: Dirent, path: string, real: string, depth: number): void {
  if (entry.name.includes('\ufffd') && !lstatSync(path, { throwIfNoEntry: false })) {
    skip(walk.scan, path, 'its name is not valid UTF-8. Rename it');
  } else if (entry.isDirectory()) {
    enterFolder(walk, path, real, depth + 1);
  } else if (entry.isSymbolicLink()) {
    if (walk.accepts(entry.name) || mayBeFolder(path)) walk.links.push({ path, depth });
    else walk.onOtherFile?.(path);
  } else if (!walk.accepts(entry.name)) {
    walk.onOtherFile?.(path);
  } else if (!walk.files.has(real)) {
    walk.scan.opening?.(path);
    const stats = statFile(walk.scan, path);
    if (stats) walk.files.set(real, { path, real, stats });
  }
}

// A link to source code or an image is of no interest, wherever it leads.
const mayBeFolder = (link: string): boolean => extname(link) === '' || quietStat(link)?.isDirectory() === true;

function enterLink(walk: Walk, path: string, depth: number, top: string): void {
  const target = follow(walk.scan, path, walk);
  if (!target) return;
  if (target.stats.isDirectory()) {
    // A link to a folder above is a loop, and would also take in all that lies beside the notes.
    if (!isInside(target.real, top)) enterFolder(walk, path, target.real, depth + 1);
  } else if (!walk.accepts(path)) {
    walk.onOtherFile?.(path);
  } else if (!walk.files.has(target.real) && isReadable(walk.scan, target, walk)) {
    walk.files.set(target.real, target);
  }
}

// What a path leads to, unless that is nothing or is out of bounds.
function follow(scan: Reporter, path: string, { confinedTo }: WalkOptions): MarkdownFile | undefined {
  scan.opening?.(path);
  let isThere = false;
  try {
    isThere = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
    if (!isThere) return undefined;
    const real = realpathSync.native(path);
    if (!confinedTo || isWithin(confinedTo, real)) return { path, real, stats: statSync(real) };
    skip(
      scan,
      path,
      `it leads out of the files of ${confinedTo}. To read it, add it to \`paths\` in your own settings`,
    );
  } catch (error) {
    const isBroken = isAbsent(error) || systemCodeOf(error) === 'ELOOP';
    if (!isBroken) scan.fail(path, error);
    else if (isThere) skip(scan, path, 'it is a symlink that leads nowhere. Mend it or remove it');
  }
  return undefined;
}

/** Whether a real path is among a repository's own files, of which git's folder is not one. */
export function isWithin(root: string, real: string): boolean {
  const top = isInside(root, real) ? root : realPath(root);
  return isInside(top, real) && !relativePath(top, real).toLowerCase().split('/').includes('.git');
}

function isReadable(scan: Reporter, { path, real, stats }: MarkdownFile, { confinedTo }: WalkOptions): boolean {
  if (!stats.isFile()) return skip(scan, path, 'it is not a regular file');
  // Else a cloned `notes.md` could stand for the `.env` beside it.
  if (confinedTo && basename(real) !== basename(path) && !isMarkdown(real)) {
    return skip(scan, path, `it is a symlink to ${basename(real)} in ${dirname(real)}, which is not Markdown`);
  }
  return true;
}

/** Reports a file or folder that is not read, to `doctor` and in a warning. */
export function skip(scan: Reporter, path: string, why: string): false {
  scan.looked(path, 'skipped', why);
  scan.warn({ code: 'file_skipped', message: `Skipped ${path}: ${why}.`, path });
  return false;
}
