import { isAbsolute, join } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { quietStat, realPath } from '../../project/paths.ts';
import { asString, parseFields } from '../../readers/jsonl/fields.ts';
import { readText } from '../../readers/markdown/unit.ts';
import { isWithin } from '../../readers/markdown/walk.ts';
import type { Scan } from '../../sources/source.ts';

/** A folder that `autoMemoryDirectory` names. One that the repository names is confined to it. */
export interface NamedFolder {
  path: string;
  confinedTo?: string;
}

const LARGEST_SETTINGS = 1024 * 1024;

/** The folder that the strongest settings name for auto-memory, if any does. */
export function namedMemoryFolder(scan: Scan, config: string): NamedFolder | undefined {
  const { root } = scan.project;
  for (const name of ['settings.local.json', 'settings.json']) {
    const file = join(root, '.claude', name);
    // In the home folder, the project's settings are the user's own.
    const path = file === join(config, name) ? undefined : readMemorySetting(scan, file, root);
    if (path && isWithin(root, realPath(path))) return { path, confinedTo: root };
    if (path) scan.looked(path, 'skipped', explainRefusal(file));
  }
  const path = readMemorySetting(scan, join(config, 'settings.json'));
  return path ? { path } : undefined;
}

const explainRefusal = (file: string): string =>
  `${file} names it as autoMemoryDirectory, but a repository's settings may not lead out of it. ` +
  'To read it, add it to `paths` in your own settings';

function readMemorySetting(scan: Scan, file: string, confinedTo?: string): string | undefined {
  const stats = quietStat(file);
  if (!stats?.isFile() || stats.size > LARGEST_SETTINGS) return undefined;
  if (confinedTo && !isWithin(confinedTo, realPath(file))) return undefined;
  try {
    const path = expandHome(asString(parseFields(readText(file))?.autoMemoryDirectory) ?? '', scan.environment);
    return isAbsolute(path) ? path : undefined;
  } catch {
    scan.looked(file, 'skipped', 'it cannot be read, so an autoMemoryDirectory in it is not followed');
    return undefined;
  }
}
