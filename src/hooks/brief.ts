import { composeBrief } from '../browse/brief.ts';
import type { RecallOptions } from '../project/environment.ts';
import { withSearcher } from '../search/searcher.ts';
import type { HookInput } from './input.ts';

/** How long the start of a session may be held up by indexing. What is read is kept, and later calls go on from there. */
const READING_MS = 2000;

/** The brief for a session-start hook, from as much as can be read in a short time. */
export const briefForHook = ({ session, transcript }: HookInput, options: RecallOptions): Promise<string> =>
  withSearcher({ ...options, maxIndexingMs: READING_MS, hook: { session, transcript } }, composeBrief);
