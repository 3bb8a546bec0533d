// Each session's topic is kept in the cache between prompts. Losing it costs one reminder too many.
import type { CacheFolder } from '../index/cache/folders.ts';
import { RecentNotes } from '../index/cache/recent.ts';
import { NO_TOPIC, type Topic } from './follow-up.ts';

/** After a break this long, the same subject is worth a reminder again. */
const KEPT_MS = 4 * 3_600_000;

const TOPICS = new RecentNotes<Topic>('topics', KEPT_MS, ({ words }) => Array.isArray(words));

export const savedTopic = (folders: CacheFolder[], session: string): Topic => TOPICS.find(folders, session) ?? NO_TOPIC;

export const saveTopic = (folders: CacheFolder[], session: string, topic: Topic): void =>
  TOPICS.save(folders, session, topic);
