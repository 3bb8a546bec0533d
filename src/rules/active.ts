// The rules that hold in a project. A hook asks for them around every tool, so they are found without the index: the
// folders of notes are listed, and only a file that has changed is read.
import { dirname, resolve } from 'node:path';
import type { When } from '../contract/memory.ts';
import { findExclusion } from '../exclusions/exclusions.ts';
import { type CacheFolder, cacheFolders } from '../index/cache/folders.ts';
import type { CachedValue } from '../index/cache/manifest.ts';
import { BUILD } from '../index/cache/privacy.ts';
import { CachedValues, RecentValues } from '../index/cache/values.ts';
import { type Environment, environmentOf, type RecallOptions } from '../project/environment.ts';
import { isUnreadable } from '../project/paths.ts';
import { openProject, type Project } from '../project/project.ts';
import { listSettingsPaths, loadSettings, type Settings } from '../project/settings.ts';
import { type FileSearch, quietSearch, stampPaths } from '../readers/repository-files.ts';
import { listNotes, type NoteUnit, type Whose } from '../sources/notes/source.ts';
import type { Entry, Unit } from '../sources/source.ts';
import { withoutSuperseded } from './superseded.ts';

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

/** What is cached of a note. Only a rule keeps its text. */
type Digest = Pick<Entry, 'id' | 'type' | 'content' | 'time' | 'when' | 'evidence' | 'succession'>;

const KEPT_MS = 30 * 86_400_000;
/** Under the top of each worktree. */
const SAVED = new RecentValues<Record<string, CachedValue>>('rules', KEPT_MS, (values) => values instanceof Object);

/** The rules that are neither superseded nor excluded by the settings. It throws if those cannot be read. */
export async function openRulebook(options: Pick<RecallOptions, 'project' | 'env'>): Promise<Rulebook> {
  const environment = environmentOf(options.env ?? process.env);
  const start = resolve(options.project ?? '.');
  const project = openProject(start, environment);
  const folders = cacheFolders(environment, project, false);
  const key = `${BUILD} ${project.root}`;
  const saved = SAVED.find(folders, key) ?? {};
  const values = new CachedValues((name) => saved[name]);

  const paths = listSettingsPaths(project, environment);
  const readSettings = async (): Promise<Settings> => (await loadSettings(project, environment)).settings;
  const settings = await values.getAsync('settings', `${paths} ${stampPaths(paths)}`, readSettings);
  const isOff = settings.off.includes('notes') || [start, project.root].some((each) => findExclusion(settings, each));
  if (isOff) return { rules: [], project, cacheFolders: folders };

  const rules = await findRules(searchWith(values, project, environment), settings);
  const hasChanged = values.hasNew || values.used.size !== Object.keys(saved).length;
  if (hasChanged) SAVED.save(folders, key, Object.fromEntries(values.used));
  return { rules, project, cacheFolders: folders };
}

/** Git's list of files only shows which packages deep in the tree have a folder of notes, and it is slow to get. */
const FILE_LIST_KEPT_MS = 600_000;

function searchWith(values: CachedValues, project: Project, environment: Environment): FileSearch {
  const period = String(Math.floor(Date.now() / FILE_LIST_KEPT_MS));
  return {
    ...quietSearch(project, environment),
    cachedAsync: (key, stamp, read) => values.getAsync(key, key.startsWith('tracked ') ? period : stamp, read),
  };
}

async function findRules(search: FileSearch, settings: Settings): Promise<Rule[]> {
  const notes: (NoteUnit & { entry: Digest })[] = [];
  for (const unit of await listNotes(search, settings)) {
    const { path, stamp } = unit;
    if (findExclusion(settings, dirname(path))) continue;
    const entry = await search.cachedAsync(path, stamp, () => readDigest(unit));
    if (entry && !settings.excludeTypes.includes(entry.type)) notes.push({ ...unit, entry });
  }
  const rules = withoutSuperseded(notes).flatMap(({ entry, whose }): Rule[] => {
    const { id, content: text, when, evidence = [], time } = entry;
    return when ? [{ id, text, when, evidence, time, whose }] : [];
  });
  const isShared = ({ whose }: Rule): number => Number(whose === 'repository');
  return rules.sort((a, b) => isShared(a) - isShared(b) || (b.time ?? 0) - (a.time ?? 0));
}

// A file that cannot be read is for `doctor` and a recall to report.
async function readDigest(unit: Unit): Promise<Digest | undefined> {
  try {
    for await (const { entries } of unit.read()) {
      for (const { id, type, content, time, when, evidence, succession } of entries)
        return { id, type, content: when ? content : '', time, when, evidence, succession };
    }
  } catch (error) {
    if (!isUnreadable(error)) throw error;
  }
  return undefined;
}
