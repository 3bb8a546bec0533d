import { REMINDER_OPENING } from '../contract/marks.ts';
import type { RecallOptions } from '../project/environment.ts';
import { type Bearing, bearingOf } from '../search/bearing.ts';
import { withSearcher } from '../search/searcher.ts';
import { plural } from '../text/display.ts';
import { addWords, isFollowUp, NO_TOPIC, updateTopic } from './follow-up.ts';
import type { HookInput } from './input.ts';
import { lastRecalledObjective } from './last-recall.ts';
import { savedTopic, saveTopic } from './saved-topics.ts';
import { typedPrompt } from './typed-prompt.ts';

/** How long a prompt may be held up by indexing. What is read is kept, and later calls go on from there. */
const READING_MS = 250;

/** The reminder for a prompt, if memory bears on it and it is not a follow-up. */
export async function nudge(input: HookInput, options: RecallOptions): Promise<string | undefined> {
  const prompt = typedPrompt(input);
  if (!prompt) return undefined;
  const { session, transcript } = input;
  return withSearcher({ ...options, maxIndexingMs: READING_MS, hook: { session, transcript } }, async (searcher) => {
    const saved = session ? savedTopic(searcher.cacheFolders, session) : NO_TOPIC;
    const topic = addWords(saved, lastRecalledObjective(transcript));
    const followsUp = isFollowUp(prompt, topic);
    const bearing = followsUp ? undefined : await bearingOf(searcher, prompt);
    if (session && (followsUp || bearing))
      saveTopic(searcher.cacheFolders, session, updateTopic(topic, prompt, !followsUp));
    return bearing && reminderText(bearing);
  });
}

// It holds counts and no stored text, because it goes straight to the primary agent.
function reminderText({ saved, sessions, commits }: Bearing): string {
  const counts = Object.entries({ 'saved memory': saved, 'past session': sessions, commit: commits })
    .filter(([, count]) => count)
    .map(([noun, count]) => plural(count, noun));
  return `${REMINDER_OPENING} this project's memory bears on this request (${counts.join(', ')}). Use the memory-recall skill before you search the code.`;
}
