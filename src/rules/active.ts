// The rules that hold in a project. A hook asks for them around every tool, so they are kept in the cache beside the
// stamps of the files and folders that they were read from, and the index is not opened.
import type { When } from '../contract/memory.ts';
import { type CacheFolder, cacheFolders } from '../index/cache/folders.ts';
import { BUILD } from '../index/cache/privacy.ts';
import { RecentValues } from '../index/cache/values.ts';
import { configHome, dataHome, type RecallOptions } from '../project/environment.ts';
import { isInside, realPath } from '../project/paths.ts';
import { openAskedProject, type Project } from '../project/project.ts';
import { stampPath } from '../readers/stamps.ts';
import type { Whose } from '../sources/notes/source.ts';

export interface Rule {
  id: string;
  text: string;
  when: When;
  /** The ids of the memories that it was learned from. */
  evidence: string[];
  /** Epoch milliseconds. */
  time: number | undefined;
  whose: Whose;
}

export interface Rulebook {
  /** The person's own come first, and then the newest. */
  rules: Rule[];
  project: Project;
  cacheFolders: CacheFolder[];
}

/** The rules as they were last read. */
export interface Snapshot {
  rules: Rule[];
  /** The folders that the settings exclude. A call from one that lies inside the project gets no rules. */
  excluded: string[];
  /** By path. That of a missing file is empty. */
  stamps: Record<string, string>;
}

/** A package's first folder of notes changes no stamp. It is found after this long, or when a session starts. */
const KEPT_MS = 600_000;
const SNAPSHOTS = new RecentValues<Snapshot>(
  'rules',
  KEPT_MS,
  (value) => Array.isArray(value?.rules) && !!value.stamps,
);

/** The rules that are neither superseded nor excluded by the settings. It throws if those cannot be read. */
export async function openRulebook(
  options: Pick<RecallOptions, 'project' | 'env'>,
  { looksAgain = false } = {},
): Promise<Rulebook> {
  const { project, environment } = openAskedProject(options);
  const folders = cacheFolders(environment, project, false);
  const key = [BUILD, project.root, dataHome(environment), configHome(environment)].join(' ');
  let snapshot = looksAgain ? undefined : SNAPSHOTS.find(folders, key);
  if (!snapshot || Object.entries(snapshot.stamps).some(([path, stamp]) => stampPath(path) !== stamp)) {
    const { readRules } = await import('./read-rules.ts');
    snapshot = await readRules(project, environment, folders);
    SNAPSHOTS.save(folders, key, snapshot);
  }
  const isExcluded = snapshot.excluded.some((folder) => isInside(folder, realPath(options.project ?? '.')));
  return { rules: isExcluded ? [] : snapshot.rules, project, cacheFolders: folders };
}
