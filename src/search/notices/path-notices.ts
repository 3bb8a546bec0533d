import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isAbsent } from '../../contract/errors.ts';
import type { Memory, Notice } from '../../contract/memory.ts';
import type { Context } from '../../memory/discover.ts';
import { isInside, relativePath } from '../../project/paths.ts';
import { localDay } from '../../text/display.ts';
import { latestMoment } from '../moment.ts';
import { type Citation, findCitations } from './cited-paths.ts';
import { GitLog } from './git-log.ts';

/** The `path_missing` and `path_changed` notices of each of these memories. Where it cannot tell, there are none. */
export async function findPathNotices(memories: Memory[], context: Context): Promise<Map<Memory, Notice[]>> {
  const log = new GitLog(context);
  const { root } = context.project;
  const pairs = memories.map(async (memory): Promise<[Memory, Notice[]]> => {
    const cited = findCitations(memory, context.project, (name) => checkPresence(root, name) === 'present');
    const notices = await Promise.all(cited.map((citation) => checkCitation(citation, memory, root, log)));
    return [memory, notices.filter((notice) => notice !== undefined)];
  });
  return new Map(await Promise.all(pairs));
}

async function checkCitation(
  { path, certain }: Citation,
  memory: Memory,
  root: string,
  log: GitLog,
): Promise<Notice | undefined> {
  const state = checkPresence(root, path);
  if (state === 'present') return changeNotice(path, memory, root, log);
  if (
    state === 'unknown' ||
    checkPresence(root, relativePath(root, join(dirname(memory.origin.path), path))) === 'present'
  ) {
    return undefined;
  }
  // A path that git never knew may be cited from a subdirectory, or be made by a build. In history it is most often an example.
  const isTrusted = certain && memory.kind === 'memory';
  const isGone = (await log.lastChange(path)) !== undefined || (isTrusted && !(await log.mayBeElsewhere(path)));
  return isGone ? { code: 'path_missing', message: `${path} does not exist in the repository now.`, path } : undefined;
}

async function changeNotice(path: string, memory: Memory, root: string, log: GitLog): Promise<Notice | undefined> {
  if (!memory.updated_at || isInside(join(root, path), memory.origin.path)) return undefined;
  const changed = await log.lastChange(path);
  if (changed === undefined || changed <= latestMoment(memory.updated_at)) return undefined;
  const message = `${path} was changed on ${localDay(changed)}, after this was written.`;
  return { code: 'path_changed', message, path };
}

// No symlink on the way is looked through, so that a notice says nothing of what lies outside the repository.
function checkPresence(root: string, path: string): 'present' | 'absent' | 'unknown' {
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
