// What each session was last reminded of, so that a follow-up gets no second reminder. Losing this costs one reminder.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CacheFolder } from '../index/cache/folders.ts';
import { wordsByStem } from '../search/bearing.ts';
import { hashText } from '../text/hash.ts';

/** Words as 16-bit hashes: enough to compare two prompts, and too little to give a word or a secret back. */
export type Topic = number[];

interface SessionTopic {
  session: string;
  time: number;
  topic: Topic;
}

const FILE_NAME = 'topics';
/** After a break this long, the same subject is worth a reminder again. */
const KEPT_MS = 4 * 3_600_000;
const MOST_WORDS = 300;
/** A new objective brings at least this many new words, and they are this share of all its words. */
const FEWEST_NEW_WORDS = 3;
const NEW_SHARE = 0.7;

export const topicOf = (text: string): Topic => [...wordsByStem(text).keys()].map((stem) => hashText(stem) % 2 ** 16);

/** Whether a prompt goes on with an earlier topic. */
export function isFollowUp(prompt: Topic, earlier: Topic): boolean {
  const fresh = prompt.filter((word) => !earlier.includes(word)).length;
  return earlier.length > 0 && fresh < Math.max(FEWEST_NEW_WORDS, prompt.length * NEW_SHARE);
}

export const savedTopic = (folders: CacheFolder[], session: string): Topic =>
  folders.flatMap(readTopics).find((each) => each.session === session)?.topic ?? [];

/** Saves a session's topic in the first cache folder that can be written. */
export function saveTopic(folders: CacheFolder[], session: string, words: Topic): void {
  const own = { session, time: Date.now(), topic: [...new Set(words)].slice(0, MOST_WORDS) };
  for (const folder of folders) {
    try {
      folder.create();
      const others = readTopics(folder).filter((each) => each.session !== session);
      writeFileSync(join(folder.path, FILE_NAME), JSON.stringify([own, ...others]), { mode: 0o600 });
      return;
    } catch {
      // The next folder may take it.
    }
  }
}

function readTopics(folder: CacheFolder): SessionTopic[] {
  try {
    const all: SessionTopic[] = folder.isTrusted()
      ? JSON.parse(readFileSync(join(folder.path, FILE_NAME), 'utf8'))
      : [];
    return all.filter(({ time, topic }) => Array.isArray(topic) && Date.now() - time < KEPT_MS);
  } catch {
    return [];
  }
}
