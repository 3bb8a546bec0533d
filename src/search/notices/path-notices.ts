import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isAbsent } from '../../contract/errors.ts';
import type { Memory, Notice } from '../../contract/memory.ts';
import type { Context } from '../../index/discover.ts';
import { isInside, relativePath } from '../../project/paths.ts';
import { localDay } from '../../text/day.ts';
import { DAY_MS } from '../moment.ts';
import { type Citation, citationsOf } from './cited-paths.ts';
import { GitLog } from './git-log.ts';

/** Adds `path_missing` and `path_changed` to memories that cite the repository. Where it cannot tell, it is silent. */
export async function withPathNotices<T extends Memory>(memories: T[], context: Context): Promise<T[]> {
  const log = new GitLog(context);
  const { root, mainRoot } = context.project;
  return Promise.all(
    memories.map(async (memory) => {
      // A global memory, or another project's, speaks of other repositories.
      if (memory.scope === 'global' || (memory.project !== undefined && memory.project !== mainRoot)) return memory;
      const cited = citationsOf(memory, context.project, (name) => stateOf(root, name) === 'present');
      const notices = await Promise.all(cited.map((citation) => noticeFor(citation, memory, root, log)));
      return { ...memory, notices: [...memory.notices, ...notices.filter((notice) => notice !== undefined)] };
    }),
  );
}

async function noticeFor(
  { path, certain }: Citation,
  memory: Memory,
  root: string,
  log: GitLog,
): Promise<Notice | undefined> {
  const state = stateOf(root, path);
  if (state === 'present') return changeNotice(path, memory, root, log);
  if (state === 'unknown' || stateOf(root, relativePath(root, join(dirname(memory.origin.path), path))) === 'present') {
    return undefined;
  }
  // A path that git never knew may be cited from a subdirectory, or be made by a build.
  const isGone = (await log.lastChange(path)) !== undefined || (certain && !(await log.mayBeElsewhere(path)));
  return isGone ? { code: 'path_missing', message: `${path} does not exist in the repository now.`, path } : undefined;
}

async function changeNotice(path: string, memory: Memory, root: string, log: GitLog): Promise<Notice | undefined> {
  if (!memory.updated_at || isInside(join(root, path), memory.origin.path)) return undefined;
  // A date without a time covers its whole day.
  const written = Date.parse(memory.updated_at);
  const changed = await log.lastChange(path);
  if (changed === undefined || changed <= written + (written % DAY_MS === 0 ? DAY_MS - 1 : 0)) return undefined;
  const message = `${path} was changed on ${localDay(changed)}, after this was written.`;
  return { code: 'path_changed', message, path };
}

// No symlink on the way is looked through, so that a notice says nothing of what lies outside the repository.
function stateOf(root: string, path: string): 'present' | 'absent' | 'unknown' {
  if (!isInside(root, join(root, path))) return 'unknown';
  let place = root;
  try {
    for (const name of path.split('/')) {
      place = join(place, name);
      if (lstatSync(place).isSymbolicLink()) return 'unknown';
    }
    return 'present';
  } catch (error) {
    return isAbsent(error) ? 'absent' : 'unknown';
  }
}
