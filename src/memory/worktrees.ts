import { existsSync } from 'node:fs';
import { rootAround } from '../project/project.ts';
import type { Context } from './discover.ts';

/**
 * Whether a cached unit that this call did not find is a file of another worktree. All worktrees share one cache, and
 * would otherwise evict one another's notes on every call.
 */
export function isOfOtherWorktree(key: string, { project, settings }: Context): boolean {
  const gap = key.indexOf(' ');
  const path = key.slice(gap + 1);
  const innermost = rootAround(project, path);
  const isOn = !settings.off.some((source) => source === key.slice(0, gap));
  return isOn && innermost !== undefined && innermost !== project.root && existsSync(path);
}
