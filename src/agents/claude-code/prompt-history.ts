// Claude Code deletes old transcripts, but keeps every typed prompt of every project in `history.jsonl`.

import { addToGroup } from '../../contract/groups.ts';
import { DAY_MS } from '../../contract/limits.ts';
import { makeId, statFile, withFile } from '../../readers/files.ts';
import { plainChunks } from '../../readers/jsonl/chunks.ts';
import { canResume, type FileVersion, fileVersion } from '../../readers/jsonl/cursor.ts';
import { asString, asTime, parseFields } from '../../readers/jsonl/fields.ts';
import { type LineBoundary, LineSplitter } from '../../readers/jsonl/lines.ts';
import { stampOf } from '../../readers/stamps.ts';
import type { SessionEvent } from '../../sessions/events.ts';
import { unknownFormatWarning } from '../../sessions/format-check.ts';
import { readSession } from '../../sessions/session.ts';
import { type FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { shortHash } from '../../text/hash.ts';

interface TypedLine {
  session: string;
  directory: string;
  time: number | undefined;
  line: number;
  event: SessionEvent | undefined;
}

/** By working directory and id: the time of the first prompt, and a value that changes with the prompts. */
export type TypedSessions = Record<string, Record<string, [created: number, stamp: string]>>;

/** Which sessions the file holds, as far as it has been read. It is cached, so it has no stored text. */
interface Outline extends LineBoundary, FileVersion {
  sessions: TypedSessions;
  isUnderstood: boolean;
}

/** Early versions named no session. Their prompts are grouped by day, under this and the date. */
const UNNAMED = 'prompts-';

/** Adds the prompts of each session that has no transcript any more. Gives the sessions of all projects. */
export function addPromptHistory(
  scan: Scan,
  path: string,
  transcripts: FoundSession[],
  asking: string[],
): TypedSessions {
  const stats = statFile(scan, path);
  if (!stats) return {};
  const outline = scan.cached(path, stampOf(stats), () => readOutline(path, scan.keep<Outline>(path)));
  if (outline.line > 0 && !outline.isUnderstood) scan.warn(unknownFormatWarning(path));
  const store = new SessionStore(scan, path, 'deleted transcript');
  const kept = new Set([...transcripts.map(({ id }) => id), ...asking]);
  let typed: Map<string, TypedLine[]> | undefined;
  for (const [directory, sessions] of Object.entries(outline.sessions)) {
    if (store.omissionOf({ directory })) continue;
    const keptSince = transcripts.reduce(
      (since, each) => (each.directory === directory ? Math.min(since, each.created ?? since) : since),
      Number.POSITIVE_INFINITY,
    );
    for (const [id, [created, stamp]] of Object.entries(sessions)) {
      if (id.startsWith(UNNAMED) ? created + DAY_MS > keptSince : kept.has(id)) continue;
      const key = `${id} ${directory}`;
      store.addWhole({ id, key, path, stamp, created, directory, hasOnlyPrompts: true }, (facts) => {
        typed ??= groupBySession(path);
        const steps = (typed.get(key) ?? []).map(({ event, time, line }) => ({
          events: event ? [event] : [],
          time,
          line,
        }));
        return [readSession(facts, steps)];
      });
    }
  }
  store.finish();
  return outline.sessions;
}

// The file grows with every prompt, so only its new lines are parsed.
function readOutline(path: string, earlier: Outline | undefined): Outline {
  const from = earlier && canResume(path, earlier) ? structuredClone(earlier) : undefined;
  const sessions = from?.sessions ?? {};
  let isUnderstood = from?.isUnderstood ?? false;
  const end = readLines(path, from ?? { offset: 0, line: 0 }, ({ session, directory, time, line, event }) => {
    isUnderstood = true;
    if (!event || !('id' in event)) return;
    const ofDirectory = sessions[directory] ?? {};
    const [created = time ?? 0, stamp = ''] = (Object.hasOwn(ofDirectory, session) && ofDirectory[session]) || [];
    sessions[directory] = Object.assign(ofDirectory, { [session]: [created, shortHash(stamp, line, event.id)] });
  });
  return { ...end, sessions, isUnderstood };
}

function groupBySession(path: string): Map<string, TypedLine[]> {
  const groups = new Map<string, TypedLine[]>();
  readLines(path, { offset: 0, line: 0 }, (typed) => addToGroup(groups, `${typed.session} ${typed.directory}`, typed));
  return groups;
}

// Gives the place after the last whole line.
function readLines(path: string, from: LineBoundary, take: (typed: TypedLine) => void): LineBoundary & FileVersion {
  return withFile(path, (file, stats) => {
    const splitter = new LineSplitter(from);
    const takeAll = (lines: Iterable<string | undefined>): void => {
      for (const text of lines) {
        const typed = parseLine(text ?? '', splitter.line);
        if (typed) take(typed);
      }
    };
    for (const chunk of plainChunks(file, from.offset, stats.size)) takeAll(splitter.split(chunk));
    takeAll(splitter.rest());
    return { ...splitter.place, ...fileVersion(file, stats) };
  });
}

function parseLine(text: string, line: number): TypedLine | undefined {
  const { display, project, sessionId, timestamp } = parseFields(text) ?? {};
  const directory = asString(project);
  if (typeof display !== 'string' || !directory || !/[/\\]/.test(directory)) return undefined;
  const time = asTime(timestamp);
  const session = asString(sessionId) ?? UNNAMED + new Date(time ?? 0).toISOString().slice(0, 10);
  return {
    session,
    directory,
    time,
    line,
    event: typedEvent(display.trim(), makeId('claude-code', session, time ?? line, display)),
  };
}

// As in a transcript, a slash command gives only its arguments, and `!` starts a shell command.
function typedEvent(display: string, id: string): SessionEvent | undefined {
  if (display.startsWith('!'))
    return { type: 'call', id, call: undefined, tool: { kind: 'shell', command: display.slice(1) } };
  const [command = '', name = ''] = /^\/([\w:-]+)(?:\s+|$)/.exec(display) ?? [];
  const text = display.slice(command.length);
  return text && !name.endsWith('memory-recall') ? { type: 'prompt', id, text } : undefined;
}
