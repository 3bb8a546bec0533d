import type { Memory } from '../../contract/memory.ts';
import type { Context } from '../../memory/discover.ts';
import { findNameNotices } from './name-notices.ts';
import { findPathNotices } from './path-notices.ts';

/** Adds the notices that say how the repository has changed since each memory was written. It may start git. */
export async function withRepositoryNotices<T extends Memory>(memories: T[], context: Context): Promise<T[]> {
  // A global memory, or another project's, speaks of other repositories.
  const own = memories.filter(
    ({ scope, project }) => scope !== 'global' && (project === undefined || project === context.project.mainRoot),
  );
  const found = await Promise.all([findPathNotices(own, context), findNameNotices(own, context)]);
  return memories.map((memory) => ({
    ...memory,
    notices: [...memory.notices, ...found.flatMap((notices) => notices.get(memory) ?? [])],
  }));
}
