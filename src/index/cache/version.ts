import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Warning } from '../../contract/memory.ts';
import { type Environment, usualCacheFolder } from '../../project/environment.ts';
import { quietList } from '../../project/paths.ts';
import type { Settings } from '../../project/settings.ts';
import { shortHash } from '../../text/hash.ts';
import { INDEX_VERSION } from './code-versions.ts';
import type { CacheFolder } from './folders.ts';
import { ignoreFailure } from './lock.ts';
import { MANIFEST_NAME, readHeader } from './manifest.ts';

const LESS_PRIVATE_MARKS = ['+unmasked', '+personal'] as const;

/** What a cache must have been written under. Settings that change what is stored make it obsolete too. */
export const chooseVersion = (settings: Settings): string =>
  [
    INDEX_VERSION,
    settings.redact ? '' : LESS_PRIVATE_MARKS[0],
    settings.personal ? LESS_PRIVATE_MARKS[1] : '',
    exclusionMark(settings),
  ].join('');

// A former path can lead into an excluded project.
function exclusionMark({ excludeProjects, excludeSessions, formerPaths }: Settings): string {
  if (excludeProjects.length + excludeSessions.length === 0) return '';
  return `+x${shortHash(JSON.stringify([excludeProjects, excludeSessions, excludeProjects.length ? formerPaths : []]))}`;
}

/** Removes each project's cache under `root` that holds text which the settings behind `version` no longer allow. */
export function removeLessPrivateCaches(root: string, version: string): void {
  const forbidden = LESS_PRIVATE_MARKS.filter((mark) => !version.includes(mark));
  removeCaches(root, (header) => forbidden.some((mark) => header.includes(mark)));
}

/** Removes every cache that was written without today's exclusions, wherever caches are kept. Warns of any that stays. */
export function removeCachesWithExcludedText(
  folders: CacheFolder[],
  environment: Environment,
  settings: Settings,
): Warning[] {
  const mark = exclusionMark(settings);
  if (!mark) return [];
  const roots = folders.filter((folder) => folder.isTrusted()).map(({ path }) => dirname(path));
  return [...new Set([...roots, usualCacheFolder(environment)])]
    .flatMap((root) => removeCaches(root, (header) => !header.includes(mark)))
    .map((path) => {
      const message = `The cache in ${path} may hold excluded text, and cannot be removed from here. Delete that folder.`;
      return { code: 'cache_not_removed', message, path };
    });
}

// Gives the caches that could not be removed. The manifest goes last, since it is what marks a folder as a cache.
function removeCaches(root: string, isForbidden: (header: string) => boolean): string[] {
  const folders = quietList(root).map((name) => join(root, name));
  const holdsForbidden = (folder: string): boolean => {
    const header = readHeader(folder);
    return header.startsWith('memory-recall ') && isForbidden(header);
  };
  const forbidden = folders.filter(holdsForbidden);
  for (const folder of forbidden) {
    ignoreFailure(() => {
      for (const name of quietList(folder)) if (name !== MANIFEST_NAME) rmSync(join(folder, name), { recursive: true });
      rmSync(folder, { recursive: true });
    });
  }
  return forbidden.filter(holdsForbidden);
}
