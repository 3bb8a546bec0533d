import { lstatSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { realPath } from '../project/paths.ts';
import type { Scan } from '../readers/source.ts';

export type Wanted = (directory: string) => boolean;

const folded = (path: string): string => path.normalize('NFC').toLowerCase();

/**
 * `scan.wants` for a store that names hundreds of other projects. Asking means searching each folder's ancestors
 * for a repository, so a folder that lies under none of the project's roots is turned away first, for one `lstat`.
 */
export function wantedBy(scan: Scan): Wanted {
  if (scan.allProjects || process.platform === 'win32') return (directory) => scan.wants(directory);
  const roots = scan.project.roots.map((root) => folded(root.endsWith('/') ? root : `${root}/`));
  const places = new Map<string, Place>([['', { real: '', exists: true }]]);
  const answers = new Map<string, boolean>();

  function isNear(directory: string): boolean {
    if (!isAbsolute(directory) || directory.length > LONGEST_PATH) return false;
    if (/\/\.{0,2}(?:\/|$)/.test(directory)) return true;
    const real = folded(`${placeOf(directory, places).real}/`);
    return roots.some((root) => real.startsWith(root));
  }

  return (directory) => {
    const known = answers.get(directory);
    if (known !== undefined) return known;
    const answer = isNear(directory) && scan.wants(directory);
    answers.set(directory, answer);
    return answer;
  };
}

const LONGEST_PATH = 4096;

interface Place {
  real: string;
  exists: boolean;
}

// Resolves symlinks one step at a time, so that folders with a common parent share the work.
function placeOf(path: string, places: Map<string, Place>): Place {
  const known = places.get(path);
  if (known) return known;
  const slash = path.lastIndexOf('/');
  const parent = placeOf(path.slice(0, slash), places);
  const real = parent.real + path.slice(slash);
  const place = parent.exists ? inspect(real) : { real, exists: false };
  places.set(path, place);
  return place;
}

function inspect(path: string): Place {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return { real: stats?.isSymbolicLink() ? realPath(path) : path, exists: stats !== undefined };
  } catch {
    return { real: path, exists: false };
  }
}
