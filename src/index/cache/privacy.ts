// What a cache may hold. That is part of its version, so a change of mind rebuilds it and clears out the other caches.
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Warning } from '../../contract/memory.ts';
import { type Environment, usualCacheFolder } from '../../project/environment.ts';
import { quietList } from '../../project/paths.ts';
import { type CacheFolder, ifPossible } from './folders.ts';
import { MANIFEST_NAME, readManifest, readVersion } from './manifest.ts';

/** A hash of all the code and its libraries, which `tools/build.mjs` sets. */
declare const BUILD_HASH: string | undefined;
export const BUILD = typeof BUILD_HASH === 'string' ? BUILD_HASH : 'source';

export interface Privacy {
  /** Whether secrets are masked. */
  redact: boolean;
  /** Whether personal memories are read. */
  personal: boolean;
  /** A hash of what the units were made to leave out, if they leave out anything. */
  exclusions: string | undefined;
}

const UNMASKED = '+unmasked';
const PERSONAL = '+personal';
const markExclusions = (exclusions: string): string => `+x${exclusions}`;

/** What a cache must have been written under. */
export const chooseVersion = ({ redact, personal, exclusions }: Privacy): string =>
  [BUILD, redact ? '' : UNMASKED, personal ? PERSONAL : '', exclusions ? markExclusions(exclusions) : ''].join('');

/** Removes each project's cache beside these folders that holds unmasked or personal text against `privacy`. */
export function removeLessPrivateCaches(folders: CacheFolder[], { redact, personal }: Privacy): void {
  const isForbidden = (version: string): boolean =>
    (redact && version.includes(UNMASKED)) || (!personal && version.includes(PERSONAL));
  removeCaches(listRoots(folders).flatMap(listCachesIn), isForbidden);
}

/** Removes every cache that was written without today's exclusions, wherever caches are kept. Warns of any that stays. */
export function removeCachesWithExcludedText(
  folders: CacheFolder[],
  environment: Environment,
  { exclusions }: Privacy,
): Warning[] {
  if (!exclusions) return [];
  const isForbidden = (version: string): boolean => !version.includes(markExclusions(exclusions));
  return removeCaches(listCaches(folders, environment), isForbidden).map(warnOfKeptCache);
}

/** Removes every cache that holds text of this file, and gives those that stay. */
export const removeCachesOfFile = (path: string, folders: CacheFolder[], environment: Environment): string[] =>
  removeCaches(listCaches(folders, environment), (version, folder) =>
    [...readManifest(folder, version).units.keys()].some((key) => key.endsWith(path)),
  );

export function warnOfKeptCache(path: string): Warning {
  const message = `The cache in ${path} may hold excluded text, and cannot be removed from here. Delete that folder.`;
  return { code: 'cache_not_removed', message, path };
}

/** Every project's cache, wherever caches are kept. */
export const listCaches = (folders: CacheFolder[], environment: Environment): string[] =>
  [...new Set([...listRoots(folders), usualCacheFolder(environment)])].flatMap(listCachesIn);

const listCachesIn = (root: string): string[] =>
  quietList(root)
    .map((name) => join(root, name))
    .filter((folder) => readVersion(folder) !== undefined);

const listRoots = (folders: CacheFolder[]): string[] =>
  folders.filter((folder) => folder.isTrusted()).map(({ path }) => dirname(path));

// Gives the caches that could not be removed. The manifest goes last, since it is what marks a folder as a cache.
function removeCaches(folders: string[], isForbidden: (version: string, folder: string) => boolean): string[] {
  const holdsForbidden = (folder: string): boolean => {
    const version = readVersion(folder);
    return version !== undefined && isForbidden(version, folder);
  };
  const forbidden = folders.filter(holdsForbidden);
  for (const folder of forbidden) {
    ifPossible(() => {
      for (const name of quietList(folder)) if (name !== MANIFEST_NAME) rmSync(join(folder, name), { recursive: true });
      rmSync(folder, { recursive: true });
    });
  }
  return forbidden.filter(holdsForbidden);
}
