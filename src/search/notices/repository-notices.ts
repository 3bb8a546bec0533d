import type { Memory } from '../../contract/memory.ts';
import type { Searcher } from '../searcher.ts';
import { findNameNotices } from './name-notices.ts';
import { findPathNotices } from './path-notices.ts';
import { findRewriteNotices } from './rewrites.ts';

/** Adds the notices that say how the repository has changed since each memory was written. It may start git. */
export async function withRepositoryNotices<T extends Memory>(memories: T[], searcher: Searcher): Promise<T[]> {
  // A global memory, or another project's, speaks of other repositories, and an unmerged commit of other files.
  const own = memories.filter(
    ({ scope, project, notices }) =>
      scope !== 'global' &&
      (project === undefined || project === searcher.project.mainRoot) &&
      !notices.some(({ code }) => code === 'not_merged'),
  );
  const found = await Promise.all(
    [findRewriteNotices, findPathNotices, findNameNotices].map((find) => find(own, searcher)),
  );
  return memories.map((memory) => ({
    ...memory,
    notices: [...memory.notices, ...found.flatMap((notices) => notices.get(memory) ?? [])],
  }));
}
