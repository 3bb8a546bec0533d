// Each session's topic is kept in the cache between prompts. Losing it costs one reminder too many.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CacheFolder } from '../index/cache/folders.ts';
import { NO_TOPIC, type Topic } from './follow-up.ts';

interface SessionTopic {
  session: string;
  time: number;
  topic: Topic;
}

const FILE_NAME = 'topics';
/** After a break this long, the same subject is worth a reminder again. */
const KEPT_MS = 4 * 3_600_000;

export const savedTopic = (folders: CacheFolder[], session: string): Topic =>
  folders.flatMap(readTopics).find((each) => each.session === session)?.topic ?? NO_TOPIC;

/** Saves a session's topic in the first cache folder that can be written. */
export function saveTopic(folders: CacheFolder[], session: string, topic: Topic): void {
  const own = { session, time: Date.now(), topic };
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
    return all.filter(({ time, topic }) => Array.isArray(topic.words) && Date.now() - time < KEPT_MS);
  } catch {
    return [];
  }
}
