import { dirname, join } from 'node:path';
import { isInside, realPath } from '../../project/paths.ts';
import { stampOf, statFile } from '../../readers/files.ts';
import { type Database, findDatabase } from '../../readers/sqlite/database.ts';
import type { Scan, Source } from '../source.ts';
import { readProjectId } from './project-id.ts';

function readCachedProjectId(scan: Scan, config: string): string | null {
  const stats = statFile(scan, config);
  return stats ? scan.cached(config, stampOf(stats), () => readProjectId(config) ?? null) : null;
}

function addProject(scan: Scan, database: Database, config: string): void {
  const { path } = database;
  const id = readCachedProjectId(scan, config);
  if (!id) {
    scan.looked(path, 'skipped', `${config} has no happy-memory.project-id; \`happy-memory init\` sets it`);
    return;
  }
  scan.looked(path, 'found', `project ${id}`);
  scan.add({
    key: `${path}#${id}`,
    path,
    stamp: database.stamp,
    directory: scan.project.mainRoot,
    async *read() {
      yield (await import('./memories.ts')).readMemories(database, id);
    },
  });
}

function discover(scan: Scan): void {
  const { repository, root } = scan.project;
  if (!repository) {
    scan.looked(join(root, '.happy-memory'), 'absent', 'happy-memory works only in a git repository');
    return;
  }
  const folder = dirname(repository.commonDir);
  const path = join(folder, '.happy-memory', 'memory.db');
  if (!isInside(folder, realPath(path))) {
    scan.looked(path, 'skipped', 'a symlink leads out of the repository');
    return;
  }
  try {
    const database = findDatabase(scan, path, 'happy-memory');
    if (database) addProject(scan, database, join(repository.commonDir, 'config'));
  } catch (error) {
    scan.fail(path, error);
  }
}

/** happy-memory's SQLite store, beside the git folder that all worktrees share. */
export const happyMemory: Source = { name: 'happy-memory', perProject: true, discover };
