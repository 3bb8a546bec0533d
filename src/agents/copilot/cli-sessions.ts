import { readFileSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { addToGroup } from '../../contract/groups.ts';
import { ifReadable, quietList, quietStat } from '../../project/paths.ts';
import { makeId, namesIn, statFile } from '../../readers/files.ts';
import { asFields, asString, asTime, type Fields } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import { readText } from '../../readers/markdown/unit.ts';
import { stampOf } from '../../readers/stamps.ts';
import type { Header } from '../../sessions/folders.ts';
import { readSession } from '../../sessions/session.ts';
import { type FoundSession, LONGEST_WAIT_MS, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { shortHash } from '../../text/hash.ts';
import { runningSessions } from '../sessions.ts';
import { eventsAdapter } from './cli-events.ts';

/**
 * Every project's sessions lie side by side. In a store of more than this many, one that is known to be another
 * project's gets no `stat`: the CLI never changes a log's first line. Beside 5,000 of them, that halves the time of a call.
 */
const ALWAYS_CHECKED = 256;
const OTHERS = 'sessions of other projects';

type NamesByDirectory = [directory: string, names: string[]][];

/** Offers the sessions of the Copilot CLI, with their plans. */
export async function addCliSessions(scan: Scan, path: string): Promise<void> {
  const store = new SessionStore(scan, path, 'CLI session');
  const names = namesIn(scan, path).filter((name) => name.endsWith('.jsonl') || !name.includes('.'));
  const sessions = await findWanted(store, names);
  for (const session of sessions) await offer(store, session);
  const running = runningSessions('copilot', scan.environment.variables);
  store.finish(running.flatMap((id) => (names.includes(id) ? id : findSessionOfSubagent(id, sessions))));
}

// The names of other projects' sessions are cached by their directory, so that each directory is judged once.
async function findWanted(store: SessionStore, names: string[]): Promise<CliSession[]> {
  const { scan, path } = store;
  const known = (names.length > ALWAYS_CHECKED && scan.keep<NamesByDirectory>(OTHERS)) || [];
  const others = new Map(known.filter(([directory]) => store.omissionOf({ directory })));
  const skipped = new Set([...others.values()].flat());
  const wanted: CliSession[] = [];
  let count = skipped.size;
  for (const name of names) {
    if (skipped.has(name)) {
      store.omit('otherProject');
      continue;
    }
    const session = await inspectSession(scan, path, name);
    const omission = session && store.omissionOf(session);
    if (omission) store.omit(omission);
    else if (session) wanted.push(session);
    if (omission !== 'otherProject' || !session?.directory) continue;
    addToGroup(others, session.directory, name);
    count++;
  }
  if (names.length > ALWAYS_CHECKED) scan.cached<NamesByDirectory>(OTHERS, String(count), () => [...others]);
  return wanted;
}

function pickHeader({ type, data }: Fields): Header | undefined {
  if (type !== 'session.start') return undefined;
  const { startTime, context, detachedFromSpawningParentSessionId: parent } = asFields(data);
  const { cwd, repository, headCommit } = asFields(context);
  const place = { directory: asString(cwd), remote: asString(repository), commit: asString(headCommit) };
  return { ...place, created: asTime(startTime), isSubagent: asString(parent) ? true : undefined };
}

async function inspectSession(scan: Scan, store: string, name: string): Promise<CliSession | undefined> {
  const folder = name.endsWith('.jsonl') ? undefined : store + sep + name;
  const path = folder ? `${folder}${sep}events.jsonl` : store + sep + name;
  const stats = statFile(scan, path);
  if (!stats) return undefined;
  const stamp = stampOf(stats);
  const header = await scan.cachedAsync(name, stamp, async () => {
    const found = pickFromHead(path, pickHeader) ?? {};
    const directory = found.directory ?? asString((await readWorkspace(folder)).cwd);
    return { ...found, directory, isUnreadable: 'created' in found || stats.size === 0 ? undefined : true };
  });
  return { ...header, id: basename(name, '.jsonl'), path, stamp, folder, modified: stats.mtimeMs };
}

async function offer(store: SessionStore, session: CliSession): Promise<void> {
  const { scan } = store;
  const { id, folder } = session;
  // The title may be the opening prompt, so only its hash is kept unmasked. A new title makes the log be read anew.
  const workspace = folder && quietStat(`${folder}${sep}workspace.yaml`);
  const variant =
    workspace &&
    (await scan.cachedAsync(`${id} title`, stampOf(workspace), async () => shortHash((await readTitle(folder)) ?? '')));
  store.addLog({ ...session, variant }, async () => eventsAdapter(id, await readTitle(folder)));

  const path = `${folder}${sep}plan.md`;
  const stats = folder && statFile(scan, path);
  if (!stats) return;
  store.addWhole({ ...session, path, stamp: stampOf(stats) }, (facts) => {
    const plan = { type: 'plan', id: makeId('copilot', id, 'plan'), text: readText(path) } as const;
    return [readSession(facts, [{ events: [plan], time: Math.floor(stats.mtimeMs) }])];
  });
}

async function readTitle(folder: string | undefined): Promise<string | undefined> {
  const { name, summary } = await readWorkspace(folder);
  return asString(name ?? summary);
}

// It only adds a title to the log, so one that is missing or broken costs nothing else.
async function readWorkspace(folder: string | undefined): Promise<Fields> {
  const text = folder && ifReadable(() => readText(`${folder}${sep}workspace.yaml`));
  if (!text) return {};
  const { parse, YAMLError } = await import('yaml');
  try {
    return asFields(parse(text, { schema: 'failsafe', logLevel: 'error' }));
  } catch (error) {
    // The parser reports a bad alias as a `ReferenceError`.
    if (error instanceof YAMLError || error instanceof ReferenceError) return {};
    throw error;
  }
}

interface CliSession extends FoundSession {
  /** Missing for an old session that is a single file. */
  folder: string | undefined;
  modified: number;
}

/**
 * The session in which a subagent runs, whose commands are told only the subagent's own id. That id marks its events in
 * the session's log, but the log is written with a delay. Until then, the open session that was written last is taken.
 */
function findSessionOfSubagent(agent: string, sessions: CliSession[]): string[] {
  const open = sessions
    .filter(({ modified }) => Date.now() - modified < LONGEST_WAIT_MS)
    .filter(({ folder }) => folder && quietList(folder).some((name) => name.startsWith('inuse.')))
    .sort((a, b) => b.modified - a.modified);
  const found = (open.length > 1 && open.find(({ path }) => mentions(path, agent))) || open[0];
  return found ? [found.id] : [];
}

const mentions = (path: string, agent: string): boolean =>
  ifReadable(() => readFileSync(path).includes(`"agentId":"${agent}"`)) ?? false;
