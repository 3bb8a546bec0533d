import { join } from 'node:path';
import { quietStat } from '../../project/paths.ts';
import { listFolder, stampOf } from '../../readers/files.ts';
import { readText } from '../../readers/markdown/unit.ts';
import type { Scan } from '../../sources/source.ts';
import { plural } from '../../text/display.ts';

/** One project's memory. Its name ends in a hash of the project's path. */
export interface KiloFolder {
  path: string;
  /** Unknown for another project's folder that has no manifest. */
  directory: string | undefined;
}

const HASH_DIGITS = 12;

/** One field of a JSON file of Kilo's, if the file can be read. */
export function readCachedField(scan: Scan, path: string, field: string): unknown {
  const stats = quietStat(path);
  if (!stats) return undefined;
  return scan.cached(`${path}#${field}`, stampOf(stats), () => {
    try {
      return JSON.parse(readText(path))[field] ?? null;
    } catch {
      return null;
    }
  });
}

// The project's checkouts, by the hash that Kilo gives each.
async function checkoutsByHash(scan: Scan): Promise<Map<string, string>> {
  const { roots, mainRoot } = scan.project;
  const hashes = await scan.cachedAsync(`hashes#${mainRoot}`, roots.join('\0'), async () => {
    const { createHash } = await import('node:crypto');
    return roots.map((root) => createHash('sha1').update(root).digest('hex').slice(0, HASH_DIGITS));
  });
  return new Map(hashes.map((hash, at) => [hash, roots[at] as string]));
}

/** The wanted folders under one root. The manifest places those of submodules, subfolders and other projects. */
export async function memoryFolders(scan: Scan, root: string): Promise<KiloFolder[]> {
  const names = listFolder(scan, root).flatMap((entry) => (entry.isFile() ? [] : entry.name));
  const checkouts = names.length > 0 ? await checkoutsByHash(scan) : undefined;
  const folders = names.flatMap((name) => {
    const path = join(root, name);
    const recorded =
      checkouts?.get(name.slice(-HASH_DIGITS)) ?? readCachedField(scan, join(path, 'manifest.json'), 'canonical');
    const directory = typeof recorded === 'string' ? recorded : undefined;
    return scan.wants(directory ?? '') ? { path, directory } : [];
  });
  if (folders.length === 0) {
    scan.looked(root, 'absent', checkouts && `only ${plural(names.length, 'folder')} of other projects`);
  }
  return folders;
}
