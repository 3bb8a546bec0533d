import { type Dirent, readdirSync } from 'node:fs';

/** Other people's code, and what tools keep for themselves. */
const VENDORED =
  /(?:^|\/)(?:\.git|node_modules|bower_components|jspm_packages|_?vendor(?:ed|s)?|(?:third|3rd)[-_]?party|\.?venv|site-packages|Pods|Carthage|\.yarn|__pycache__)\//i;

const MOST_FOLDERS = 100;
const MOST_NAMES = 3000;
/** A folder with more subfolders, such as a monorepo's list of packages, is entered after all others. */
const CROWD = 30;

/** Whether a path, written with forward slashes, leads through a vendored folder. */
export const isVendored = (path: string): boolean => VENDORED.test(path);

/**
 * The files in the folders nearest to `root`, by their paths from it. The walk is bounded, so that every call can afford
 * it. It enters no symlink, no vendored folder and no other repository.
 */
export function listNearbyFiles(root: string, mostFolders = MOST_FOLDERS): string[] {
  const files: string[] = [];
  const [first, later] = [[''], [] as string[]];
  for (let listed = 0; listed < mostFolders && files.length < MOST_NAMES; listed++) {
    const folder = first.shift() ?? later.shift();
    if (folder === undefined) break;
    const entries = listEntries(`${root}/${folder}`);
    if (folder && entries.some(({ name }) => name === '.git')) continue;
    const subfolders: string[] = [];
    for (const entry of entries) {
      if (!entry.isDirectory()) files.push(folder + entry.name);
      else if (!isVendored(`${entry.name}/`)) subfolders.push(`${folder}${entry.name}/`);
    }
    const queue = subfolders.length > CROWD ? later : first;
    for (const subfolder of subfolders.sort()) queue.push(subfolder);
  }
  return files;
}

// The walk passes many folders that hold no memory, so one that cannot be listed is no fault.
function listEntries(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
