import { lstatSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Scope } from '../../contract/memory.ts';
import { realPath, relativePath } from '../../project/paths.ts';
import { readPointer } from '../../project/repository.ts';
import { listFolder } from '../../readers/files.ts';
import { markdownUnit } from '../../readers/markdown/unit.ts';
import { findMarkdown, type MarkdownFile } from '../../readers/markdown/walk.ts';
import type { Scan } from '../../sources/source.ts';
import { plural } from '../../text/display.ts';
import { agentHome } from '../agent.ts';
import type { Catalog } from '../opencode/catalog.ts';
import { addHistory } from '../opencode/history.ts';
import { mimo } from './agent.ts';

/** MiMo Code's global, project and session files, and its history. */
export async function discover(scan: Scan): Promise<void> {
  const home = scan.environment.variables.MIMOCODE_HOME;
  if (home && !isAbsolute(home)) {
    const message = `MIMOCODE_HOME is ${home}, and MiMo accepts only an absolute path, so nothing of MiMo's was read. Correct it or unset it.`;
    scan.warn({ code: 'store_skipped', message, path: home });
    scan.looked(home, 'skipped', 'MIMOCODE_HOME is not an absolute path');
    return;
  }
  const dataFolder = agentHome(mimo.home, scan.environment);
  const catalogs = await addHistory(scan, {
    source: 'mimo',
    name: 'MiMo',
    dataFolder,
    databaseVariable: 'MIMOCODE_DB',
    stems: ['mimocode'],
  });
  addMemory(scan, join(dataFolder, 'memory'), catalogs);
}

// `MEMORY.md` took the place of `memory.md`.
const isReplaced = ({ path }: MarkdownFile, files: MarkdownFile[]): boolean =>
  basename(path) === 'memory.md' && files.some((other) => other.path === join(dirname(path), 'MEMORY.md'));

// Adds the files of one project or session, or the global ones, and gives their number.
function addFolder(scan: Scan, folder: string, scope: Scope, directory?: string): number {
  const found = findMarkdown(scan, folder);
  const files = found.filter((file) => !isReplaced(file, found));
  for (const file of files) {
    const place = { scope, owner: basename(folder), key: relativePath(folder, file.path), time: file.stats.mtimeMs };
    scan.add(
      markdownUnit(file, { directory }, async (document) =>
        (await import('./entries.ts')).readEntries(document, place),
      ),
    );
  }
  return files.length;
}

function report(scan: Scan, folder: string, files: number, others = 0): void {
  const leftOut = others > 0 ? `; left out: ${plural(others, 'folder')} not known to be this project's` : '';
  const detail = files + others > 0 ? plural(files, 'Markdown file') + leftOut : undefined;
  scan.looked(folder, files > 0 ? 'found' : 'absent', detail);
}

// Each folder under `root` is named by an id, and `directories` says where that id's work was done.
function addScope(scan: Scan, root: string, scope: Scope, directories: () => Map<string, string>): void {
  const ids = listFolder(scan, root).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  const known = ids.length > 0 ? directories() : undefined;
  const wanted = ids.filter((id) => scan.wants(known?.get(id) ?? ''));
  const files = wanted.reduce((sum, id) => sum + addFolder(scan, join(root, id), scope, known?.get(id)), 0);
  report(scan, root, files, ids.length - wanted.length);
}

const sessionDirectories = (catalogs: Catalog[]): Map<string, string> =>
  new Map(catalogs.flatMap(({ sessions }) => sessions.map(({ id, directory }) => [id, directory] as const)));

/** Adds the Markdown files. Only the database tells a session's project, so without it those files are left out. */
export function addMemory(scan: Scan, root: string, catalogs: Catalog[]): void {
  const global = join(root, 'global');
  report(scan, global, addFolder(scan, global, 'global'));
  addScope(scan, join(root, 'projects'), 'project', () => projectDirectories(scan, catalogs));
  addScope(scan, join(root, 'sessions'), 'session', () => sessionDirectories(catalogs));
}

/** The id that all folders outside git share. */
const LOOSE = 'global';

// A clone can bring the id file of earlier versions, so that one may not be a link or claim what is another's.
function earlierId(scan: Scan, worktrees: Map<string, string>): string | undefined {
  const path = join(scan.project.root, '.mimocode-project-id');
  const id = lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readPointer(path) : undefined;
  if (id === undefined || id === LOOSE) return undefined;
  const owner = worktrees.get(id);
  return owner && scan.project.locate(owner) !== 'inside' ? undefined : id;
}

function ownId(scan: Scan, worktrees: Map<string, string>): string | undefined {
  const { repository, mainRoot } = scan.project;
  if (!repository || mainRoot === realPath(scan.environment.home) || mainRoot === dirname(mainRoot)) return LOOSE;
  // A submodule has the id of its superproject.
  const gitDir = repository.commonDir.replace(/(?<=[/\\]\.git)[/\\]modules[/\\][^/\\]+$/, '');
  return readPointer(join(gitDir, 'mimocode-project-id')) || earlierId(scan, worktrees);
}

/** The folder of each project id that is known. An id is only ever compared with names, never used as a path. */
function projectDirectories(scan: Scan, catalogs: Catalog[]): Map<string, string> {
  const worktrees = new Map(catalogs.flatMap((catalog) => catalog.worktrees));
  worktrees.delete(LOOSE);
  const own = ownId(scan, worktrees);
  return own ? worktrees.set(own, scan.project.mainRoot) : worktrees;
}
