import { briefOf } from '../browse/brief.ts';
import type { RecallOptions } from '../project/options.ts';
import { withSearcher } from '../search/searcher.ts';
import type { HookInput } from './input.ts';

/** How long the start of a session may be held up by indexing. What is read is kept, and later calls go on from there. */
const READING_MS = 2000;

export const NOT_INDEXED_YET =
  "This project's memory is not indexed yet. " +
  'Before you design, change or diagnose something here, use the memory-recall skill to recall what bears on it.';

/** The brief for a session-start hook, from as much as can be read in a short time. */
export function briefInHaste({ session, transcript }: HookInput, options: RecallOptions): Promise<string> {
  const haste = { deadline: Date.now() + READING_MS, session, transcript };
  return withSearcher({ ...options, haste }, (searcher) => {
    if (!searcher.unread) return briefOf(searcher);
    const hasSome = searcher.health.sources.some(({ count }) => count);
    return hasSome ? `${briefOf(searcher)}\nA recall will also read what is not indexed yet.` : NOT_INDEXED_YET;
  });
}
