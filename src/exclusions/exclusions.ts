import { basename, isAbsolute, join, sep } from 'node:path';
import { invalid } from '../contract/errors.ts';
import { isUnder } from '../moves/moves.ts';
import { isInside, quietList, realPath } from '../project/paths.ts';
import { type Project, projectRootOf } from '../project/project.ts';
import type { Settings } from '../project/settings.ts';
import { shortHash } from '../text/hash.ts';

const DEEPEST_PROJECT = 3;

/** Changes with what the settings exclude, and is missing if that is nothing. A former path can lead into an excluded project. */
export function hashExclusions(settings: Settings): string | undefined {
  const { excludeProjects, excludeHistory, excludeSessions, formerPaths } = settings;
  const folders = excludeProjects.length + excludeHistory.length;
  if (folders + excludeSessions.length === 0) return undefined;
  return shortHash(JSON.stringify([excludeProjects, excludeHistory, excludeSessions, folders ? formerPaths : []]));
}

/** The settings as they hold for agents' stores and Entire, to which `exclude_history` is one more list of projects. */
export const forHistory = (settings: Settings): Settings => ({
  ...settings,
  excludeProjects: [...settings.excludeProjects, ...settings.excludeHistory],
});

/** Whether `exclude_sessions` names this session, by its whole id or by the start of it. */
export function isExcludedSession({ excludeSessions }: Settings, session: string): boolean {
  return excludeSessions.some((named) => session.toLowerCase().startsWith(named));
}

/** The entry of `exclude_projects` that holds a folder, or the repository of which that folder is a worktree. */
export function findExclusion({ excludeProjects }: Settings, directory: string): string | undefined {
  if (excludeProjects.length === 0) return undefined;
  if (!isAbsolute(directory)) return excludeProjects.find((folder) => mayStandFor(directory, folder));
  const spellings = [directory, realPath(directory), projectRootOf(directory)];
  return excludeProjects.find((folder) => spellings.some((path) => isInside(folder, path)));
}

/** The repositories in a folder of projects, at most `depth` folders down. */
export function findRepositoriesUnder(folder: string, depth = DEEPEST_PROJECT): string[] {
  const names = quietList(folder);
  if (names.includes('.git')) return [folder];
  const inner = depth > 0 ? names.filter((name) => !name.startsWith('.') && name !== 'node_modules') : [];
  return inner.flatMap((name) => findRepositoriesUnder(join(folder, name), depth - 1));
}

const toDashedName = (text: string): string =>
  text
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-');

const isNamedAfter = (name: string, folder: string): boolean =>
  `-${toDashedName(name)}-`.includes(`${toDashedName(folder)}-`);

/** Whether what a store has in place of a path may mean this folder: a name made from its path, or words that name it. */
function mayStandFor(label: string, folder: string): boolean {
  if (isUnder(folder, label) || isNamedAfter(label, folder)) return true;
  return /\s|^[^-]*$/.test(label) && isNamedAfter(label, `/${basename(folder)}`);
}

/** Whether a file that names no working directory lies in a folder which its store has named after this one. */
export const isFiledUnder = (file: string, folder: string): boolean =>
  file.split(sep).some((name) => name.includes('-') && isNamedAfter(name, folder));

/** Stops a call that is made inside an excluded project, where "nothing found" would be untrue. */
export function refuseIfExcluded(project: Project, start: string, settings: Settings, settingsPath: string): void {
  const folder = findExclusion(settings, start) ?? findExclusion(settings, project.root);
  if (!folder) return;
  const message =
    `Nothing was searched: ${folder} is listed under exclude_projects in ${settingsPath}. ` +
    "This project's memory is never read, unless the user takes it off that list.";
  throw invalid(message, { path: folder, setting: 'exclude_projects' });
}
