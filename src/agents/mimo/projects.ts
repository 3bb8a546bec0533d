import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath } from '../../project/paths.ts';
import { readPointer } from '../../project/repository.ts';
import type { Scan } from '../../sources/source.ts';
import type { Catalog } from '../opencode/catalog.ts';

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
export function projectDirectories(scan: Scan, catalogs: Catalog[]): Map<string, string> {
  const worktrees = new Map(catalogs.flatMap((catalog) => catalog.worktrees));
  worktrees.delete(LOOSE);
  const own = ownId(scan, worktrees);
  return own ? worktrees.set(own, scan.project.mainRoot) : worktrees;
}
