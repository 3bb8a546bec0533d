import { isAbsolute, join } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { quietStat } from '../../project/paths.ts';
import { isPresent, namesIn, readCached } from '../../readers/files.ts';
import { asArray, asFields, asString, asTime, parseJson } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import { readJsonl } from '../../readers/jsonl/read.ts';
import { findDatabase, optionalColumn, readSchema } from '../../readers/sqlite/database.ts';
import { asText } from '../../readers/sqlite/sql.ts';
import { pathInUri } from '../../readers/vscode.ts';
import { findLog, type Header } from '../../sessions/folders.ts';
import { readReplayed } from '../../sessions/log.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { plural } from '../../text/display.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { antigravity, EDITOR_FOLDERS } from './agent.ts';
import { TranscriptReplay } from './transcript.ts';

/** What Antigravity's own lists say of conversations. A transcript names neither its folder nor its parent. */
type Listed = [id: string, known: Pick<Header, 'directory' | 'parent'>][];

/** The conversations of Antigravity's CLI and editor. */
export async function discover(scan: Scan): Promise<void> {
  const { environment } = scan;
  const editors = EDITOR_FOLDERS.map((folder) => expandHome(folder, environment));
  for (const home of [agentHome(antigravity.home, environment), ...editors]) {
    if (isPresent(scan, home)) addConversations(scan, home, await listConversations(scan, home));
  }
}

function addConversations(scan: Scan, home: string, listed: Listed): void {
  const store = new SessionStore(scan, join(home, 'brain'), 'conversation');
  const known = new Map(listed.filter(([, { directory, parent }]) => directory ?? parent));
  const logs = namesIn(scan, store.path).flatMap((id) => {
    const folder = join(store.path, id, '.system_generated', 'logs');
    const find = (name: string) => findLog(scan, join(folder, name), id, (path) => readClues(path, home));
    return find('transcript_full.jsonl') ?? find('transcript.jsonl') ?? [];
  });
  const starters = new Map(logs.flatMap((log) => (log.subagents ?? []).map((id) => [id, log] as const)));
  for (const log of logs) {
    const starter = starters.get(log.id);
    const parent = known.get(log.id)?.parent ?? starter?.id;
    const directory = known.get(parent ?? log.id)?.directory ?? (starter ?? log).directory;
    store.addWhole({ ...log, directory, parent, isSubagent: parent !== undefined }, (facts) =>
      readReplayed(log.path, facts, () => new TranscriptReplay(log.path.endsWith('_full.jsonl'))),
    );
  }
  store.finish(runningSessions('antigravity', scan.environment.variables));
  noteUnread(scan, join(home, 'conversations'), new Set(logs.map(({ id }) => id)));
}

function noteUnread(scan: Scan, folder: string, read: Set<string>): void {
  const unread = namesIn(scan, folder).filter((name) => /\.(?:pb|db)$/.test(name) && !read.has(name.slice(0, -3)));
  const reason = 'with no transcript, kept only encrypted or in a format that is not published';
  if (unread.length > 0) scan.looked(folder, 'skipped', `${plural(unread.length, 'conversation')} ${reason}`);
}

/** What a transcript itself gives away: where its first command ran, and which conversations are its subagents. */
function readClues(path: string, home: string): Header & { subagents: string[] } {
  const clues: Header & { subagents: string[] } = { subagents: [] };
  pickFromHead(path, ({ created_at, content, tool_calls }) => {
    clues.created ??= asTime(created_at);
    const started = /^Created the following subagents:.*/ms.exec(asString(content) ?? '')?.[0] ?? '';
    for (const [, id = ''] of started.matchAll(/"conversationId":\s*"([\w-]+)"/g)) clues.subagents.push(id);
    for (const call of asArray(tool_calls)) {
      const written = asString(asFields(asFields(call).args).Cwd) ?? '';
      const directory = asString(parseJson(written)) ?? written;
      // With no folder open, commands run in a scratch folder in the home.
      if (isAbsolute(directory) && !directory.startsWith(home)) clues.directory ??= directory;
    }
  });
  return clues;
}

// A list that cannot be read is reported, and the other one may still place a conversation. The later entry counts.
async function listConversations(scan: Scan, home: string): Promise<Listed> {
  const [history, summaries] = [join(home, 'history.jsonl'), join(home, 'conversation_summaries.db')];
  const listed: Listed[] = [];
  for (const path of [history, summaries].filter((each) => quietStat(each))) {
    try {
      listed.push((path === history ? readCached(scan, path, readHistory) : await readSummaries(scan, path)) ?? []);
    } catch (error) {
      scan.fail(path, error);
    }
  }
  return listed.flat();
}

function readHistory(path: string): Listed {
  const listed = new Map<string, { directory: string | undefined }>();
  const batches = readJsonl(path, () => ({
    add({ conversationId: id, workspace }) {
      if (typeof id === 'string' && !listed.has(id)) listed.set(id, { directory: asString(workspace) });
    },
    take: () => ({ entries: [] }),
  }));
  Array.from(batches);
  return [...listed];
}

async function readSummaries(scan: Scan, path: string): Promise<Listed | undefined> {
  const table = 'conversation_summaries';
  const database = findDatabase(scan, path, antigravity.title);
  if (!database) return undefined;
  return scan.cachedAsync(path, database.stamp, async (): Promise<Listed> => {
    const { tables, blank } = await readSchema(database, [table]);
    if (blank) return [];
    const parent = optionalColumn(tables, table, 'parent_conversation_id');
    const rows = await database.query(`SELECT json_array(conversation_id, workspace_uris, ${parent}) FROM ${table}`);
    return rows.flat().map(([id, uris, parentId]) => {
      const [first] = asArray(parseJson(asText(uris)));
      return [asText(id), { directory: pathInUri(first), parent: asString(parentId) }];
    });
  });
}
