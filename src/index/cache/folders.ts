import { lstatSync, mkdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type Environment, tempHome, usualCacheFolder } from '../../project/environment.ts';
import type { Project } from '../../project/project.ts';
import { shortHash } from '../../text/hash.ts';

/** A place for one project's cache. */
export interface CacheFolder {
  path: string;
  /** Whether what is in it can be believed. */
  isTrusted(): boolean;
  /** Creates it for its owner's eyes only. Throws if it cannot. */
  create(): void;
}

const makePrivate = (path: string): void => void mkdirSync(path, { recursive: true, mode: 0o700 });

/** The user's cache, then the folder under the temp directory that takes over when that cannot be written. */
export function cacheFolders(environment: Environment, project: Project, allProjects: boolean): CacheFolder[] {
  const readable = basename(project.mainRoot).replace(/\W+/g, '-').slice(0, 32);
  const name = allProjects ? 'all-projects' : `${readable}-${shortHash(project.mainRoot)}`;
  const main = resolve(environment.variables.RECALL_CACHE_DIR || usualCacheFolder(environment), name);
  const temp = resolve(tempHome(environment), `memory-recall-${process.getuid?.() ?? 'cache'}`);
  return [
    { path: main, isTrusted: () => true, create: () => makePrivate(main) },
    {
      path: join(temp, name),
      isTrusted: () => isPrivate(temp),
      create() {
        makePrivate(temp);
        if (!isPrivate(temp)) throw new Error(`${temp} is not a private folder of this user`);
        makePrivate(join(temp, name));
      },
    },
  ];
}

// Anyone can create a name in the temp directory, and could feed memories to a cache there or read them from it.
function isPrivate(path: string): boolean {
  try {
    const stats = lstatSync(path);
    const user = process.getuid?.();
    return stats.isDirectory() && (user === undefined || (stats.uid === user && (stats.mode & 0o077) === 0));
  } catch {
    return false;
  }
}
