import { join, sep } from 'node:path';
import { quietList, quietStat } from '../../project/paths.ts';
import { cacheKey, namesIn, quietJsonFile, stampOf, statFile } from '../../readers/files.ts';
import { asFields, asString, asTime } from '../../readers/jsonl/fields.ts';
import { type Header, liveJsonFiles, type PickHeader, readHeader } from '../../sessions/folders.ts';
import type { FoundSession } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import type { ProjectFolder } from './folders.ts';

export interface Chat extends FoundSession {
  size: number;
  modified: number;
}

/** A call can wait this long for the person's permission. */
const LONGEST_WAIT_MS = 30 * 60_000;

const pickHeader: PickHeader = ({ sessionId, startTime, kind }) => ({
  id: asString(sessionId),
  created: asTime(startTime),
  isSubagent: kind === 'subagent',
});

const readChatHeader = (path: string): Header =>
  path.endsWith('.jsonl') ? readHeader(path, pickHeader) : (pickHeader(asFields(quietJsonFile(path))) ?? {});

/** The chats in these folders. An upgrade copies a chat to a new folder and a new format, and one copy is taken. */
export function findChats(scan: Scan, folders: ProjectFolder[]): Chat[] {
  const chats = new Map<string, Chat>();
  for (const { path: folder, directory } of folders) {
    for (const name of liveJsonFiles(namesIn(scan, join(folder, 'chats')))) {
      const path = join(folder, 'chats', name);
      const stats = statFile(scan, path);
      if (!stats) continue;
      const [stamp, stem] = [stampOf(stats), name.replace(/\.jsonl?$/, '')];
      const header = scan.cached(cacheKey(path, stats), stamp, () => readChatHeader(path));
      const chat = {
        ...header,
        id: header.id ?? stem,
        path,
        stamp,
        directory,
        size: stats.size,
        modified: stats.mtimeMs,
      };
      const key = `${chat.id} ${stem}`;
      const rival = chats.get(key);
      if (!rival || isLaterCopy(chat, rival)) chats.set(key, chat);
    }
  }
  return [...chats.values()];
}

const isLog = ({ path }: Chat): boolean => path.endsWith('.jsonl');
const isLaterCopy = (chat: Chat, rival: Chat): boolean =>
  isLog(chat) === isLog(rival) ? chat.size >= rival.size : isLog(chat);

/**
 * The chat from which a call comes. Gemini CLI does not tell its commands that, but it logs a command just before it
 * runs it: in the chat or, for a subagent, in the folder that is named after the chat.
 */
export function findRunningChat(chats: Chat[]): string[] {
  const recent = chats.filter(({ modified, isSubagent }) => !isSubagent && Date.now() - modified < LONGEST_WAIT_MS);
  const written = recent.map(({ id, path, modified }) => {
    const folder = join(path, '..', id);
    const bySubagents = quietList(folder).map((name) => quietStat(folder + sep + name)?.mtimeMs ?? 0);
    return { id, time: Math.max(modified, ...bySubagents) };
  });
  return written
    .sort((a, b) => b.time - a.time)
    .slice(0, 1)
    .map(({ id }) => id);
}
