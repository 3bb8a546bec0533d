import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isAbsent, messageOf, RecallError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import type { Warning } from '../contract/memory.ts';
import { decodeText } from '../text/decode.ts';
import { parseData } from '../text/parse-data.ts';
import { configHome, type Environment, expandHome } from './environment.ts';
import { isInside, realPath } from './paths.ts';
import type { Project } from './project.ts';
import { DEFAULT_SETTINGS, type Settings } from './settings.ts';
import type { SettingsFile } from './settings-file.ts';

export interface LoadedSettings {
  settings: Settings;
  /** The settings files that were read. */
  files: string[];
  warnings: Warning[];
}

export const userSettingsPath = (environment: Environment): string =>
  join(configHome(environment), 'memory-recall', 'config.yaml');

/** The user's settings, and the little that the repository may add. Broken user settings stop the call. */
export async function loadSettings(
  project: Project,
  environment: Environment,
  memoryFolders: string[],
): Promise<LoadedSettings> {
  const loaded: LoadedSettings = { settings: structuredClone(DEFAULT_SETTINGS), files: [], warnings: [] };
  await applyUserFile(loaded, project, environment);
  for (const folder of memoryFolders) await applyRepositoryFile(loaded, project, join(folder, 'config.yaml'));
  return loaded;
}

async function applyUserFile(loaded: LoadedSettings, project: Project, environment: Environment): Promise<void> {
  const path = userSettingsPath(environment);
  const file = await readSettings(path, loaded).catch((error: unknown) => {
    const message = `The settings in ${path} cannot be used: ${messageOf(error)}. Mend or remove that file.`;
    throw new RecallError('VALIDATION_ERROR', message, { path });
  });
  if (!file) return;
  const { settings } = loaded;
  settings.off.push(...file.off);
  settings.excludeTypes = file.exclude_types ?? [];
  settings.personal = file.personal ?? settings.personal;
  settings.redact = file.redact ?? settings.redact;
  for (const named of file.paths ?? []) {
    const path = resolve(project.root, expandHome(named, environment));
    // A repository decides what stands at a path inside it, so such a path is confined whoever names it.
    settings.paths.push({ path, confined: isInside(project.root, path) });
  }
}

async function applyRepositoryFile(loaded: LoadedSettings, { root }: Project, path: string): Promise<void> {
  const ignore = (what: string, why: string): void => {
    loaded.warnings.push({ code: 'setting_ignored', message: `Ignored ${what}${path}: ${why}.`, path });
  };
  if (!isInside(root, realPath(path))) return ignore('', 'a symlink leads it out of the repository');
  const file = await readSettings(path, loaded).catch((error: unknown) => ignore('', messageOf(error)));
  if (!file) return;
  loaded.settings.off.push(...file.off);
  for (const key of ['exclude_types', 'personal', 'redact'] as const) {
    if (file[key] !== undefined) ignore(`${key} in `, "only the user's own settings may set it");
  }
  for (const named of file.paths ?? []) {
    const folder = resolve(root, named);
    if (!named.startsWith('~') && isInside(root, folder)) loaded.settings.paths.push({ path: folder, confined: true });
    else ignore(`the path ${named} in `, 'it is outside the repository');
  }
}

async function readSettings(path: string, loaded: LoadedSettings): Promise<SettingsFile | undefined> {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > LIMITS.requestBytes) throw new Error('it is larger than 1 MB');
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
  const { parseSettings } = await import('./settings-file.ts');
  const file = parseSettings(await parseData(decodeText(readFileSync(path))));
  loaded.files.push(path);
  for (const problem of file.unknown) {
    loaded.warnings.push({ code: 'setting_ignored', message: `Ignored in ${path}: ${problem}.`, path });
  }
  return file;
}
