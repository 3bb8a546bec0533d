// Finds the rules among a project's notes. Only a note that has changed is parsed again.
import { dirname, join } from 'node:path';
import { DAY_MS } from '../contract/limits.ts';
import { findExclusion } from '../exclusions/exclusions.ts';
import { type Forgotten, isForgottenNote, listForgotten } from '../exclusions/forgotten.ts';
import type { CacheFolder } from '../index/cache/folders.ts';
import type { CachedValue } from '../index/cache/manifest.ts';
import { BUILD } from '../index/cache/privacy.ts';
import { CachedValues, RecentValues } from '../index/cache/values.ts';
import type { Environment } from '../project/environment.ts';
import { isUnreadable } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import { listSettingsPaths, loadSettings, type Settings } from '../project/settings.ts';
import { type FileSearch, quietSearch } from '../readers/repository-files.ts';
import { stampPath } from '../readers/stamps.ts';
import { USUAL_FOLDERS } from '../sources/adr/folders.ts';
import { listRecords } from '../sources/adr/source.ts';
import { listNotes, NOTES_FOLDER, type NoteUnit } from '../sources/notes/source.ts';
import type { Entry, Unit } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import type { Rule, Snapshot } from './active.ts';
import { withoutSuperseded } from './superseded.ts';

/** What is cached of a note. Only a rule keeps its text. */
type CachedNote = Pick<Entry, 'id' | 'type' | 'content' | 'time' | 'when' | 'evidence' | 'succession'>;

const KEPT_MS = 30 * DAY_MS;
/** Under the top of each worktree. */
const SAVED = new RecentValues<Record<string, CachedValue>>('notes', KEPT_MS, (values) => values instanceof Object);

/** The rules, and the stamp of each place that was looked at, from before it was read. */
export async function readRules(project: Project, environment: Environment, folders: CacheFolder[]): Promise<Snapshot> {
  const stamps: Snapshot['stamps'] = {};
  function watch(path: string): void {
    stamps[path] ??= stampPath(path);
  }
  for (const root of [project.root, project.mainRoot]) watch(join(root, NOTES_FOLDER));
  listSettingsPaths(project, environment).forEach(watch);
  const { settings } = await loadSettings(project, environment);
  const isOff = settings.off.includes('notes') || findExclusion(settings, project.root);
  if (isOff) return { rules: [], excluded: [], stamps };

  const key = `${BUILD} ${project.root}`;
  const saved = SAVED.find(folders, key) ?? {};
  const values = new CachedValues((name) => saved[name]);
  const cachedAsync = values.getAsync.bind(values);
  const search = { ...quietSearch(project, environment), cachedAsync, opening: watch };
  const rules = await findRules(search, settings);
  const hasChanged = values.hasNew || values.used.size !== Object.keys(saved).length;
  if (hasChanged) SAVED.save(folders, key, Object.fromEntries(values.used));
  return { rules, excluded: settings.excludeProjects, stamps };
}

async function findRules(search: FileSearch, settings: Settings): Promise<Rule[]> {
  const forgotten = listForgotten(settings, search.environment);
  const mark = shortHash(JSON.stringify(forgotten));
  const notes: (NoteUnit & { entry: CachedNote })[] = [];
  for (const unit of await listNotes(search, settings)) {
    const { path, stamp } = unit;
    if (findExclusion(settings, dirname(path))) continue;
    const entry = await search.cachedAsync(path, stamp + mark, () => readForCache(unit, forgotten));
    if (entry && !settings.excludeTypes.includes(entry.type)) notes.push({ ...unit, entry });
  }
  // A decision record can supersede only the repository's own rules.
  if (!settings.off.includes('adr') && notes.some(({ entry, whose }) => entry.when && whose === 'repository')) {
    for (const folder of USUAL_FOLDERS) search.opening?.(join(search.project.root, folder));
    for (const unit of await listRecords(search)) {
      const entry = await search.cachedAsync(unit.path, unit.stamp + mark, () => readForCache(unit, forgotten));
      if (entry) notes.push({ ...unit, entry, whose: 'repository', isFromRepository: true });
    }
  }
  const rules = withoutSuperseded(notes).flatMap(({ entry, whose }): Rule[] => {
    const { id, content: text, when, evidence = [], time } = entry;
    return when ? [{ id, text, when, evidence, time, whose }] : [];
  });
  const isShared = ({ whose }: Rule): number => Number(whose === 'repository');
  return rules.sort((a, b) => isShared(a) - isShared(b) || (b.time ?? 0) - (a.time ?? 0));
}

// A file that cannot be read is for `doctor` and a recall to report.
async function readForCache(unit: Unit, forgotten: Forgotten[]): Promise<CachedNote | undefined> {
  try {
    for await (const { entries } of unit.read()) {
      for (const { id, type, content, time, when, evidence, succession } of entries) {
        if (forgotten.some((each) => isForgottenNote(each, unit, { id, content }))) return undefined;
        return { id, type, content: when ? content : '', time, when, evidence, succession };
      }
    }
  } catch (error) {
    if (!isUnreadable(error)) throw error;
  }
  return undefined;
}
