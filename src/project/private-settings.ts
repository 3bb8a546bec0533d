// The settings that decide whose history is whose, and what is never read. Only the user's own file may hold them.
import { isAbsolute, resolve } from 'node:path';
import { clip } from '../text/snippet.ts';
import { type Environment, expandHome } from './environment.ts';
import { realPath } from './paths.ts';
import type { Settings } from './settings.ts';
import type { SettingsFile } from './settings-file.ts';

export const PRIVATE_KEYS = ['former_paths', 'exclude_projects', 'exclude_sessions'] as const;

const LONGEST_QUOTED = 80;

/** Adds one file's values to the settings. Throws for a value that would match nothing without anyone noticing. */
export function applyPrivateSettings(settings: Settings, file: SettingsFile, environment: Environment): void {
  // A store may have recorded a folder with or without its symlinks resolved.
  const spellings = (folder: string): string[] =>
    isAbsolute(folder) ? [...new Set([folder, realPath(folder)])] : [folder];
  for (const named of file.exclude_projects ?? []) {
    settings.excludeProjects.push(...spellings(parseFolder(named, 'exclude_projects', environment)));
  }
  for (const [former, present] of Object.entries(file.former_paths ?? {})) {
    const to = parseFolder(present, 'former_paths', environment);
    for (const from of spellings(parseFolder(former, 'former_paths', environment))) {
      settings.formerPaths.push({ from, to, isWhole: true, exceptions: [] });
    }
  }
  const sessions = (file.exclude_sessions ?? []).flatMap((ids) => ids.toLowerCase().split(/[\s,;]+/));
  settings.excludeSessions.push(...sessions.filter(Boolean).map(parseSessionId));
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
