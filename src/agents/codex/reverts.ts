import type { Thread } from './header.ts';

/**
 * A revert starts a new file for the thread. That file either copies the turns that were kept or points to them in
 * the old one. This gives, for each rollout that a revert replaced, the first ordinal that nothing goes on from.
 */
export function findRevertedEnds(threads: Thread[]): Map<Thread, number> {
  const latest = new Map<string, Thread>();
  for (const thread of threads.toSorted((a, b) => (a.created ?? 0) - (b.created ?? 0))) {
    if (thread.rollout !== thread.id) latest.set(thread.id, thread);
  }
  const replaced = threads.filter((thread) => (latest.get(thread.id) ?? thread).rollout !== thread.rollout);
  const ends = new Map(replaced.map((thread) => [thread, 0]));
  const live = new Set(threads.filter((thread) => !ends.has(thread)));
  for (const { base } of live) {
    const earlier = base && replaced.find(({ rollout }) => rollout === base.rollout);
    if (!earlier) continue;
    ends.set(earlier, Math.max(ends.get(earlier) ?? 0, base.endOrdinal));
    live.add(earlier);
  }
  return ends;
}
