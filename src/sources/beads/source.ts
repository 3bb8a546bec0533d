import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { ifReadable, realPath } from '../../project/paths.ts';
import { findRepository } from '../../project/repository.ts';
import { readText } from '../../readers/markdown/unit.ts';
import { findFile, type MarkdownFile, skip } from '../../readers/markdown/walk.ts';
import { withoutPrivateFiles } from '../../readers/repository-files.ts';
import { stampPaths } from '../../readers/stamps.ts';
import type { Scan, Source } from '../source.ts';
import { readIssues } from './issues.ts';

const EXPORTS = ['issues.jsonl', 'beads.jsonl'];
const DATABASES = ['embeddeddolt', 'dolt', 'beads.db'];

/** The issues that beads has exported. The files beside the export hold credentials, and are never opened. */
export const beads: Source = { name: 'beads', perProject: true, discover };

/** A folder of beads, with the worktree out of which nothing in it may lead. One that the user named has none. */
interface Folder {
  path: string;
  confinedTo?: string;
}

async function discover(scan: Scan): Promise<void> {
  const folders = findFolders(scan);
  if (folders.length === 0) scan.looked(join(scan.project.root, '.beads'), 'absent');
  for (const folder of folders) await addFolder(scan, followRedirect(scan, folder));
}

// As for `bd`, a worktree with no folder of its own has the main one's.
function findFolders({ project, environment, allProjects }: Scan): Folder[] {
  const { root, mainRoot } = project;
  const variable = environment.variables.BEADS_DIR;
  const named = variable && !allProjects && realPath(resolve(root, expandHome(variable, environment)));
  // A variable that is set in every shell must not bring one project's issues into another.
  if (named && (!findRepository(named) || project.locate(named) === 'inside')) return [{ path: named }];
  const top = [root, mainRoot].find((folder) => existsSync(join(folder, '.beads')));
  const below = project.nearbyFiles().filter((name) => name.endsWith('/.beads/issues.jsonl'));
  return [
    ...(top ? [{ path: join(top, '.beads'), confinedTo: top }] : []),
    ...below.map((name) => ({ path: join(root, dirname(name)), confinedTo: root })),
  ];
}

// A redirect may have come with the clone, so it is followed only within the project's worktrees.
function followRedirect(scan: Scan, folder: Folder): Folder {
  const file = findFile(scan, join(folder.path, 'redirect'), folder);
  const line = file && /^[^#\n].*/m.exec(ifReadable(() => readText(file.path)) ?? '')?.[0].trim();
  if (!line) return folder;
  const path = realPath(resolve(dirname(folder.path), line));
  const confinedTo = scan.project.roots.find((root) => path === join(root, '.beads'));
  if (!confinedTo) skip(scan, file.path, 'it leads to no worktree of this project. Name that folder in BEADS_DIR');
  return confinedTo ? { path, confinedTo } : folder;
}

async function addFolder(scan: Scan, folder: Folder): Promise<void> {
  const find = (name: string): MarkdownFile[] => [findFile(scan, join(folder.path, name), folder) ?? []].flat();
  const [file] = await withoutPrivateFiles(scan, folder.path, EXPORTS.flatMap(find));
  const database = DATABASES.map((name) => join(folder.path, name)).find((path) => existsSync(path));
  const remedy = `only bd can read this database. To recall what it holds, run: bd export -o .beads/${EXPORTS[0]}`;
  if (database && file) scan.looked(database, 'skipped', remedy);
  else if (database) skip(scan, database, remedy);
  if (!file) return scan.looked(join(folder.path, 'issues.jsonl'), 'absent');

  const { path } = file;
  const deletions = find('deletions.jsonl').map((each) => each.path);
  scan.looked(path, 'found');
  scan.add({
    path,
    stamp: stampPaths([path, ...deletions]),
    directory: scan.project.root,
    read: () => readIssues(path, deletions),
  });
}
