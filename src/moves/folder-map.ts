import { lstatSync, readdirSync } from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { isAbsent } from '../contract/errors.ts';
import { quietStat, realPath } from '../project/paths.ts';

/** What stands at a path that a store recorded. */
interface Folder {
  /** The path with its symlinks resolved as far as it exists. */
  real: string;
  isGone: boolean;
}

const LONGEST_PATH = 4096;
const MOST_LEFTOVER_NAMES = 3;

/** Looks up hundreds of recorded paths one step at a time, so that those with a common parent share the work. */
export class FolderMap {
  private readonly known = new Map<string, Folder>();

  /** Nothing for a path that is relative, or too long to be one. A path of another system counts as gone. */
  find(path: string): Folder | undefined {
    if (path.length > LONGEST_PATH) return undefined;
    if (!isAbsolute(path)) return /^[A-Za-z]:[/\\]/.test(path) ? { real: path, isGone: true } : undefined;
    if (sep === '/' && !/\/\.{0,2}(?:\/|$)/.test(path)) return this.walk(path);
    return { real: realPath(path), isGone: !quietStat(path) };
  }

  private walk(path: string): Folder {
    if (path === '/') return { real: '', isGone: false };
    let folder = this.known.get(path);
    if (!folder) {
      const parent = this.walk(dirname(path));
      const real = parent.real + path.slice(path.lastIndexOf('/'));
      folder = parent.isGone ? { real, isGone: true } : inspectFolder(real);
      this.known.set(path, folder);
    }
    return folder;
  }
}

/** Whether a folder is gone or holds no project. An editor may make a moved project's folder anew for its settings. */
export function isLeftover(path: string, home: string): boolean {
  // A home folder may hold nothing but hidden files.
  if (path === home || quietStat(join(path, '.git'))) return false;
  try {
    const names = readdirSync(path);
    return names.length <= MOST_LEFTOVER_NAMES && names.every((name) => name.startsWith('.') && name !== '.memory');
  } catch (error) {
    return isAbsent(error);
  }
}

function inspectFolder(path: string): Folder {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) return { real: realPath(path), isGone: !quietStat(path) };
    return { real: path, isGone: stats === undefined };
  } catch (error) {
    return { real: path, isGone: isAbsent(error) };
  }
}
