import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { invalid, isAbsent, messageOf } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import type { SourceName, Warning } from '../contract/memory.ts';
import type { Move } from '../moves/moves.ts';
import { REPOSITORY_SOURCES, SOURCE_NAMES } from '../sources/names.ts';
import { decodeText, isUnicode, NOT_UNICODE } from '../text/decode.ts';
import { parseData } from '../text/parse-data.ts';
import { clip } from '../text/snippet.ts';
import { configHome, type Environment, expandHome } from './environment.ts';
import { isInside, quietList, realPath } from './paths.ts';
import type { Project } from './project.ts';
import type { SettingsFile } from './settings-file.ts';

export interface Settings {
  /** Sources that are turned off. */
  off: SourceName[];
  /** More folders or files of notes, absolute. A `confined` one may not lead out of the repository. */
  paths: { path: string; confined: boolean; isNamedByRepository?: boolean }[];
  /** Folders and files that `docs` reads as well, and those that it leaves out, by their paths from the top. */
  includeDocs: string[];
  excludeDocs: string[];
  /** Lower case. */
  excludeTypes: string[];
  formerPaths: Move[];
  /** Absolute folders. */
  excludeProjects: string[];
  /** Absolute folders for which agents' sessions and memory are not read. Their notes, documents and commits are. */
  excludeHistory: string[];
  /** Ids or their starts, in lower case. */
  excludeSessions: string[];
  /** Memories that are forgotten. */
  excludeIds: string[];
  personal: boolean;
  redact: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  off: [],
  paths: [],
  includeDocs: [],
  excludeDocs: [],
  excludeTypes: [],
  formerPaths: [],
  excludeProjects: [],
  excludeHistory: [],
  excludeSessions: [],
  excludeIds: [],
  personal: false,
  redact: true,
};

interface LoadedSettings {
  settings: Settings;
  /** The settings files that were read. */
  files: string[];
  warnings: Warning[];
}

// Both spellings are read, so that a rule in either of them holds.
const FILE_NAMES = ['config.yaml', 'config.yml'];

export const userSettingsPath = (environment: Environment): string =>
  join(configHome(environment), 'memory-recall', 'config.yaml');

/** The user's settings, and the little that the repository may add. Broken user settings stop the call. */
export async function loadSettings(project: Project, environment: Environment): Promise<LoadedSettings> {
  const loaded = loadDefaults();
  await applyUserFiles(loaded, project, environment);
  await applyRepositoryFiles(loaded, project.root);
  // A worktree shares the main checkout's history, though its branch may lack the file that turns a source off.
  if (project.mainRoot !== project.root)
    loaded.settings.off.push(...(await loadRepositorySettings(project.mainRoot)).settings.off);
  return loaded;
}

/** What the files of another project or worktree set. */
export async function loadRepositorySettings(root: string): Promise<LoadedSettings> {
  const loaded = loadDefaults();
  await applyRepositoryFiles(loaded, root);
  return loaded;
}

const loadDefaults = (): LoadedSettings => ({ settings: structuredClone(DEFAULT_SETTINGS), files: [], warnings: [] });

// The notes source reports a root that cannot be listed.
async function applyRepositoryFiles(loaded: LoadedSettings, root: string): Promise<void> {
  for (const path of listRepositoryFiles(root)) await applyRepositoryFile(loaded, root, path);
}

const listRepositoryFiles = (root: string): string[] =>
  quietList(root)
    .filter((folder) => folder.toLowerCase() === '.memory')
    .flatMap((folder) => FILE_NAMES.map((name) => join(root, folder, name)));

export const listUserSettingsPaths = (environment: Environment): string[] =>
  FILE_NAMES.map((name) => join(dirname(userSettingsPath(environment)), name));

/** Every file that `loadSettings` looks for. */
export const listSettingsPaths = ({ root, mainRoot }: Project, environment: Environment): string[] => [
  ...listUserSettingsPaths(environment),
  ...[...new Set([root, mainRoot])].flatMap(listRepositoryFiles),
];

async function applyUserFiles(loaded: LoadedSettings, project: Project, environment: Environment): Promise<void> {
  const folder = dirname(userSettingsPath(environment));
  const files: SettingsFile[] = [];
  for (const path of listUserSettingsPaths(environment)) {
    try {
      const file = await readSettings(path, loaded);
      if (!file) continue;
      if (file.faults.length) throw new Error(file.faults.join('; '));
      files.push(file);
      applyDocsChoices(loaded, file, path);
      applyPrivateSettings(loaded.settings, file, environment);
    } catch (error) {
      const message = `The settings in ${path} cannot be used: ${messageOf(error)}. Mend or remove that file.`;
      throw invalid(message, { path });
    }
  }
  const { settings } = loaded;
  for (const file of files) {
    settings.off.push(...file.off);
    settings.excludeTypes.push(...(file.exclude_types ?? []));
    for (const named of file.paths ?? []) {
      const path = resolve(project.root, expandHome(named, environment));
      // A repository decides what stands at a path inside it, so such a path is confined whoever names it.
      settings.paths.push({ path, confined: isInside(project.root, path) });
    }
  }
  // Where the two files disagree, the default stands, because it is the value that hides more.
  for (const key of ['personal', 'redact'] as const) {
    const values = [...new Set(files.flatMap((file) => file[key] ?? []))];
    if (values.length > 1) {
      const message = `${FILE_NAMES.join(' and ')} in ${folder} disagree on ${key}, so it is ${settings[key]}. Keep one of the files.`;
      loaded.warnings.push({ code: 'setting_ignored', message, path: folder });
    } else settings[key] = values[0] ?? settings[key];
  }
}

async function applyRepositoryFile(loaded: LoadedSettings, root: string, path: string): Promise<void> {
  const ignore = (what: string, why: string): void => {
    loaded.warnings.push({ code: 'setting_ignored', message: `Ignored ${what}${path}: ${why}.`, path });
  };
  if (existsSync(path) && !isInside(root, realPath(path)))
    return ignore('', 'a symlink leads it out of the repository');
  const file = await readSettings(path, loaded).catch((error: unknown) => ignore('', messageOf(error)));
  if (!file) return;
  for (const fault of file.faults) ignore('a setting in ', fault);
  for (const source of file.off) {
    const remedy = source === 'notes' ? '"sources: {notes: false}"' : `"exclude_history: [${root}]"`;
    if (REPOSITORY_SOURCES.includes(source)) loaded.settings.off.push(source);
    else
      ignore(`"${source}: false" in `, `only the user may hide their own memory, with ${remedy} in their own settings`);
  }
  applyDocsChoices(loaded, file, path);
  for (const key of ['exclude_types', 'personal', 'redact', ...PRIVATE_KEYS] as const) {
    if (file[key] !== undefined) ignore(`${key} in `, "only the user's own settings may set it");
  }
  for (const named of file.paths ?? []) {
    const folder = resolve(root, named);
    if (!named.startsWith('~') && isInside(root, folder))
      loaded.settings.paths.push({ path: folder, confined: true, isNamedByRepository: true });
    else ignore(`the path ${clip(named, LONGEST_QUOTED)} in `, 'it is outside the repository');
  }
}

// Both lists name places from the top of the repository. People write `/docs`, `./docs/` and `docs/**` for `docs`.
function applyDocsChoices({ settings, warnings }: LoadedSettings, file: SettingsFile, path: string): void {
  for (const [key, places] of [
    ['include_docs', settings.includeDocs],
    ['exclude_docs', settings.excludeDocs],
  ] as const) {
    for (const named of file[key] ?? []) {
      const names = named
        .trim()
        .split(/[/\\]/)
        .filter((name) => name && name !== '.');
      if (/^\*\*?$/.test(names.at(-1) ?? '')) names.pop();
      if (!names.some((name) => name === '..' || name === '~' || name.includes('*'))) places.push(names.join('/'));
      else {
        const message = `Ignored ${clip(named, LONGEST_QUOTED)} under ${key} in ${path}: name a folder or file inside the repository, without wildcards.`;
        warnings.push({ code: 'setting_ignored', message, path });
      }
    }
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
  const bytes = readFileSync(path);
  const text = decodeText(bytes);
  // Every key of such a file would pass for an unknown one, and what it excludes would be read.
  if (text.includes('\0'))
    throw new Error('it is binary, or UTF-16 without a byte order mark, and must be saved as UTF-8');
  const file = parseSettings(await parseData(text));
  if (!isUnicode(bytes)) loaded.warnings.push({ code: 'encoding', message: `${path}: ${NOT_UNICODE}`, path });
  loaded.files.push(path);
  for (const problem of file.unknown) {
    loaded.warnings.push({ code: 'setting_ignored', message: `Ignored in ${path}: ${problem}.`, path });
  }
  return file;
}

// The settings that decide whose history is whose, and what is never read. Only the user's own file may hold them.

const PRIVATE_KEYS = [
  'former_paths',
  'exclude_projects',
  'exclude_history',
  'exclude_sessions',
  'exclude_ids',
] as const;

const LONGEST_QUOTED = 80;
/** Whoever lists a turn among the sessions wants at least that turn kept out. */
const MEMORY_ID = new RegExp(`^(?:${SOURCE_NAMES.join('|')})-[a-z\\d]{10}(?:#|$)`);

/** Adds one file's values to the settings. Throws for a value that would match nothing without anyone noticing. */
function applyPrivateSettings(settings: Settings, file: SettingsFile, environment: Environment): void {
  // A store may have recorded a folder with or without its symlinks resolved.
  const spellings = (folder: string): string[] =>
    isAbsolute(folder) ? [...new Set([folder, realPath(folder)])] : [folder];
  for (const named of file.exclude_projects ?? []) {
    settings.excludeProjects.push(...spellings(parseFolder(named, 'exclude_projects', environment)));
  }
  for (const named of file.exclude_history ?? []) {
    settings.excludeHistory.push(...spellings(parseFolder(named, 'exclude_history', environment)));
  }
  for (const [former, present] of Object.entries(file.former_paths ?? {})) {
    const to = parseFolder(present, 'former_paths', environment);
    for (const from of spellings(parseFolder(former, 'former_paths', environment))) {
      settings.formerPaths.push({ from, to, isWhole: true, exceptions: [] });
    }
  }
  const sessions = (file.exclude_sessions ?? []).flatMap((ids) => ids.toLowerCase().split(/[\s,;]+/));
  settings.excludeIds.push(...(file.exclude_ids ?? []).flatMap((ids) => ids.trim().split(/, +/)));
  for (const id of sessions.filter(Boolean)) {
    if (MEMORY_ID.test(id)) settings.excludeIds.push(id);
    else settings.excludeSessions.push(parseSessionId(id));
  }
}

// A log's path ends in the id of its session.
const parseSessionId = (named: string): string =>
  (/([\da-f]{8}-[\da-f-]{27})\.json/.exec(named) ?? /([^/\\]+)\.json/.exec(named))?.[1] ?? named;

// People write `$HOME/clients`, `~/clients/` and `~/clients/*` for `~/clients`.
function parseFolder(named: string, key: string, environment: Environment): string {
  const spelled = named.trim().replace(/^(?:\$HOME|\$\{HOME\}|%USERPROFILE%)(?=[/\\]|$)/, '~');
  const path = expandHome(spelled, environment).replace(/(?<=.)[/\\]\*{0,2}$/, '');
  const isOfWindows = /^[A-Za-z]:[/\\]/.test(path);
  if (/\*|[,;] *[~/]/.test(path) || !(isAbsolute(path) || isOfWindows)) {
    const fix = 'must be the whole path of one folder, from / or ~, without wildcards';
    throw new Error(`"${clip(named, LONGEST_QUOTED)}" under ${key} ${fix}`);
  }
  return isAbsolute(path) ? resolve(path) : path;
}
