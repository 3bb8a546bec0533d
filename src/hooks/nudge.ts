import { extractTypedInput } from '../agents/claude-code/prompt.ts';
import { isInjected } from '../agents/codex/utterances.ts';
import { REMINDER_OPENING, REPORT_OPENING } from '../contract/marks.ts';
import type { RecallOptions } from '../project/environment.ts';
import { quietStat } from '../project/paths.ts';
import { readTail } from '../readers/files.ts';
import { type Bearing, bearingOf } from '../search/bearing.ts';
import { findWorkThatGoesOn } from '../search/going-on.ts';
import { withSearcher } from '../search/searcher.ts';
import type { LastWork } from '../search/sessions.ts';
import { Openings } from '../sessions/authorship.ts';
import { plural } from '../text/display.ts';
import { PRIVATE, withoutPrivateText } from '../text/private.ts';
import { remindOfPaste } from './earlier-failure.ts';
import { addWords, isFollowUp, NO_TOPIC, savedTopic, saveTopic, updateTopic } from './follow-up.ts';
import type { HookInput } from './input.ts';

/** How long a prompt may be held up by indexing. What is read is kept, and later calls go on from there. */
const READING_MS = 250;

/** The reminder for a prompt, if it holds a failure that was solved before, or memory bears on it and it is no follow-up. */
export async function nudge(input: HookInput, options: RecallOptions): Promise<string | undefined> {
  const typed = typedPrompt(input);
  if (!typed) return undefined;
  const { session, transcript } = input;
  return withSearcher({ ...options, maxIndexingMs: READING_MS, hook: { session, transcript } }, async (searcher) => {
    const ofFailure = remindOfPaste(searcher, typed, input);
    const openings = new Openings(searcher.corpus.units.map(({ record }) => record.sketch));
    const prompt = openings.withoutPreamble(typed).slice(0, LONGEST_PROMPT);
    const saved = session ? savedTopic(searcher.cacheFolders, session) : NO_TOPIC;
    const topic = addWords(saved, lastRecalledObjective(transcript));
    const followsUp = isFollowUp(prompt, topic);
    const work = ofFailure || topic.knowsLastWork ? undefined : findWorkThatGoesOn(searcher, prompt);
    const bearing = ofFailure || followsUp || work ? undefined : await bearingOf(searcher, prompt);
    const reminder = ofFailure ?? (work && remindOfWork(work)) ?? (bearing && remindOfMemory(bearing));
    if (session && (followsUp || reminder)) {
      const next = updateTopic(topic, prompt, reminder !== undefined);
      saveTopic(searcher.cacheFolders, session, work ? { ...next, knowsLastWork: true } : next);
    }
    return reminder;
  });
}

// A reminder holds counts and no stored text, because it goes straight to the primary agent.
const remind = (finding: string, question: string): string =>
  `${REMINDER_OPENING} ${finding}. Use the memory-recall skill before you search the code. Recall ${question}, and how this person wants such work done.`;

function remindOfMemory({ saved, sessions, commits }: Bearing): string {
  const counts = Object.entries({ 'saved memory': saved, 'past session': sessions, commit: commits })
    .filter(([, count]) => count)
    .map(([noun, count]) => plural(count, noun));
  return remind(`this project's memory bears on this request (${counts.join(', ')})`, 'what is known of its subject');
}

function remindOfWork({ sessions, isOnBranch }: LastWork): string {
  const where = isOnBranch ? ' on this branch' : '';
  const finding = `this request goes on with earlier work (${plural(sessions.length, 'past session')}${where})`;
  return remind(finding, `where the work${where} stands, what is known of the request's subject`);
}

/** A long prompt says what it wants at its start. The rest is mostly pasted. */
const LONGEST_PROMPT = 2000;
// The message that starts the worker, a call of the skill by name, and a report that is passed on.
const PART_OF_A_RECALL = new RegExp(
  String.raw`\brecall worker\b|(?:^|\s)[/$][\w:-]{0,40}memory-recall\b|${REPORT_OPENING}`,
);

/** What a person asked of the primary agent. It is empty for a subagent's task, a host's notification or a shell command. */
function typedPrompt({ prompt, subagent }: HookInput): string {
  if (subagent || isInjected(prompt)) return '';
  const { type, text } = extractTypedInput(prompt);
  return type === 'user' && !PART_OF_A_RECALL.test(text)
    ? withoutPrivateText(text, { isTyped: true }).replaceAll(PRIVATE, ' ').trim()
    : '';
}

/** A report that lies further back than this is no longer recent. */
const TAIL_BYTES = 512 * 1024;
// Every host logs the report inside a JSON string, so the line ends at an escaped line feed.
const OBJECTIVE = new RegExp(String.raw`${REPORT_OPENING}.{0,100}?Objective: (.{1,1000}?)\\n`, 'g');

/** The objective of the latest report in a session's log, or '' if the log shows no recent one. */
function lastRecalledObjective(transcript = ''): string {
  // An agent creates the log only after the first prompt.
  if (!quietStat(transcript)?.isFile()) return '';
  return [...readTail(transcript, TAIL_BYTES).matchAll(OBJECTIVE)].at(-1)?.[1] ?? '';
}
