// Looks at the file system where trouble is not this caller's to report: what cannot be read counts as absent.
import { readdirSync, type Stats, statSync } from 'node:fs';

/** The stats of whatever is at `path`. */
export function quietStat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The sorted names in a folder. */
export function quietList(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
