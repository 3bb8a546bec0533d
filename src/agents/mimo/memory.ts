import { basename, dirname, join } from 'node:path';
import type { Scope } from '../../contract/memory.ts';
import { relativePath } from '../../project/paths.ts';
import { listFolder } from '../../readers/files.ts';
import { markdownUnit } from '../../readers/markdown/unit.ts';
import { findMarkdown, type MarkdownFile } from '../../readers/markdown/walk.ts';
import type { Scan } from '../../sources/source.ts';
import { plural } from '../../text/display.ts';
import type { Catalog } from '../opencode/catalog.ts';
import { projectDirectories } from './projects.ts';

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
