import type { CacheFolder } from '../index/cache/folders.ts';
import { RecentValues } from '../index/cache/values.ts';
import { hashText } from '../text/hash.ts';
import { isReply, wordsByStem } from '../text/routine-words.ts';

/** What a session has been about since it was last reminded. */
export interface Topic {
  /** 16-bit hashes: enough to compare two prompts, and too little to give a word or a secret back. */
  words: number[];
  reminders: number;
  promptsSinceReminder: number;
  /** It has been reminded of the earlier sessions that it goes on from. */
  knowsLastWork?: boolean;
}

export const NO_TOPIC: Topic = { words: [], reminders: 0, promptsSinceReminder: 0 };

/** A new objective brings at least this many new words, and they are this share of all its words. */
const FEWEST_NEW_WORDS = 3;
const NEW_SHARE = 0.7;
/** Each reminder after the first buys this many more prompts of silence. By then the agent knows the skill. */
const QUIET_PROMPTS = 3;
const MOST_WORDS = 300;

const hashWords = (text: string): number[] => [...wordsByStem(text).keys()].map((stem) => hashText(stem) % 2 ** 16);

/** A topic takes in the words of its follow-ups, so that it moves with the conversation. */
export const addWords = (topic: Topic, text: string): Topic => ({
  ...topic,
  words: [...new Set([...hashWords(text), ...topic.words])].slice(0, MOST_WORDS),
});

/** Whether a prompt goes on with what was recalled, or what the agent was reminded of. */
export function isFollowUp(prompt: string, { words, reminders, promptsSinceReminder }: Topic): boolean {
  if (!words.length) return false;
  if (isReply(prompt) || promptsSinceReminder < (reminders - 1) * QUIET_PROMPTS) return true;
  const own = hashWords(prompt);
  return own.filter((word) => !words.includes(word)).length < Math.max(FEWEST_NEW_WORDS, own.length * NEW_SHARE);
}

/** The topic once a prompt has been reminded of, or not. */
export function updateTopic(topic: Topic, prompt: string, isReminded: boolean): Topic {
  return {
    ...addWords(topic, prompt),
    reminders: topic.reminders + Number(isReminded),
    promptsSinceReminder: isReminded ? 0 : topic.promptsSinceReminder + 1,
  };
}

// Each session's topic is kept in the cache between prompts. Losing it costs one reminder too many.

/** After a break this long, the same subject is worth a reminder again. */
const KEPT_MS = 4 * 3_600_000;

const TOPICS = new RecentValues<Topic>('topics', KEPT_MS, ({ words }) => Array.isArray(words));

export const savedTopic = (folders: CacheFolder[], session: string): Topic => TOPICS.find(folders, session) ?? NO_TOPIC;

export const saveTopic = (folders: CacheFolder[], session: string, topic: Topic): void =>
  TOPICS.save(folders, session, topic);
