import { basename } from 'node:path';
import type { Index } from '../memory/open.ts';
import { isUnder } from './moves.ts';

export interface VanishedFolder {
  path: string;
  sessions: number;
  /** The line under `former_paths` that would bring its sessions to this project. */
  setting: string;
}

// JSON's quoting is YAML's too.
const asYaml = (path: string): string => (/^\/[\w./-]*$/.test(path) ? path : JSON.stringify(path));

/** The lines under `former_paths` for the folders that only logs show to be this project's. Agents delete old logs. */
export const linesToKeepAdopted = ({ project, settings }: Index): string[] =>
  project.formerRoots
    .filter((root) => !settings.formerPaths.some(({ from }) => isUnder(from, root)))
    .map((root) => `${asYaml(root)}: ${asYaml(project.today(root))}`);

/** The vanished folders that hold sessions, each with those below it. One with the project's name comes first. */
export function vanishedFolders({ vanished, project }: Index): VanishedFolder[] {
  const folders: VanishedFolder[] = [];
  for (const [path, sessions] of vanished.toSorted(([a], [b]) => a.length - b.length || (a < b ? -1 : 1))) {
    const outer = folders.find((folder) => isUnder(folder.path, path));
    if (outer) outer.sessions += sessions;
    else folders.push({ path, sessions, setting: `${asYaml(path)}: ${asYaml(project.mainRoot)}` });
  }
  const isNamesake = ({ path }: VanishedFolder): number => Number(basename(path) === basename(project.mainRoot));
  return folders.sort((a, b) => isNamesake(b) - isNamesake(a) || b.sessions - a.sessions);
}
