// A chat is Markdown in which a line such as `_**User (time)**_` heads each message. Nothing in it is escaped.
import { userEvents } from '../../agents/claude-code/transcript.ts';
import { isInjected } from '../../agents/codex/utterances.ts';
import { RecallError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { idMaker } from '../../readers/files.ts';
import { asTime } from '../../readers/jsonl/fields.ts';
import { readText } from '../../readers/markdown/unit.ts';
import { type SessionEvent, type Step, titleEvents } from '../../sessions/events.ts';
import { readCheckedSession } from '../../sessions/format-check.ts';
import type { SessionFacts } from '../../sessions/session.ts';
import { flatten } from '../../text/display.ts';
import type { Batch } from '../source.ts';
import { toolBlockEvents } from './tools.ts';

interface ChatFile {
  path: string;
  /** The folder above `.specstory`. */
  directory: string;
  /** When the session began, if the file says. */
  start: number | undefined;
}

/** A message, or the part of an agent's message that is one tool call or lies between them. */
interface Part extends Pick<Step, 'time' | 'isDelegated'> {
  kind: 'head' | 'user' | 'agent' | 'tool';
  line: number;
  lines: string[];
}

/** The turns of one chat. */
export function readChat({ path, directory, start }: ChatFile, facts: SessionFacts): Batch {
  const parts = splitParts(readText(path).split('\n'), start);
  if (parts.length > LIMITS.chatSteps) {
    const message = `${path} holds more than ${LIMITS.chatSteps.toLocaleString('en-US')} messages, so it was not read. Move it away.`;
    throw new RecallError('LIMIT_EXCEEDED', message, { path, limit: LIMITS.chatSteps });
  }
  const makeId = idMaker('specstory', facts.id);
  const steps = parts.map((part, at) => {
    const { kind, line, time, isDelegated } = part;
    const text = trimRules(part.lines).join('\n');
    // A commit hook may trim a file's white space, and a note that cites a turn must still find it.
    const id = (): string => makeId(kind, flatten(text).normalize());
    const events = {
      // Without a message it is in some other format, unless it is a session that has only begun.
      head: (): SessionEvent[] => (text && !start ? [{ type: 'unknown' }, ...titleIn(text)] : titleIn(text)),
      user: () => (isExpansion(part, parts[at - 1]) ? [] : promptEvents(text, id)),
      agent: () => replyEvents(text, id, directory),
      tool: () => toolBlockEvents(text, id, directory),
    }[kind]();
    return { events, time, isDelegated, line: line + Math.max(0, part.lines.findIndex(isText)) };
  });
  return readCheckedSession(path, facts, steps);
}

// A header with no name is the agent going on.
const HEADER = /^_\*\*(User|Agent|Assistant|)((?: [(-].{0,200})?)\*\*_\s*$/;
const TIME = /\d{4}-\d\d-\d\d[ T][\d:.]+(?:Z|[+-][\d:]+)/;
const MINUTE = 60_000;

// A header within a tool call, or from before the session, belongs to another chat that this one quotes.
function splitParts(lines: string[], start = 0): Part[] {
  const ends = findToolEnds(lines);
  let part: Part = { kind: 'head', line: 1, lines: [] };
  const parts = [part];
  for (let at = 0; at < lines.length; at++) {
    const [, name, details = ''] = HEADER.exec(lines[at] ?? '') ?? [];
    const time = asTime(TIME.exec(details)?.[0]);
    const end = part.kind === 'agent' && ends.get(at);
    if (end) {
      parts.push({
        ...part,
        kind: 'tool',
        line: at + 1,
        lines: lines.slice(at, end + 1).map((text) => text.trimEnd()),
      });
      part = { ...part, line: end + 2, lines: [] };
      at = end;
    } else if (name !== undefined && (time ?? start) > start - MINUTE) {
      const [kind, isDelegated] = [name === 'User' ? 'user' : 'agent', details.includes('sidechain')] as const;
      part = { kind, isDelegated, time: time ?? part.time, line: at + 2, lines: [] };
    } else part.lines.push(lines[at] ?? '');
    if (part !== parts.at(-1)) parts.push(part);
  }
  return parts;
}

/** The last line of each tool call, by its first. One whose output quotes half a call ends at the next closing tag. */
function findToolEnds(lines: string[]): Map<number, number> {
  const ends = new Map<number, number>();
  const open: number[] = [];
  let unended = 0;
  for (const [at, text] of lines.entries()) {
    if (text.startsWith('<tool-use ')) open.push(at);
    else if (/^(?:<\/details>)?<\/tool-use>\s*$/.test(text) && open.length > 0) {
      for (const first of open.slice(Math.min(unended, open.length - 1))) ends.set(first, at);
      open.pop();
      unended = open.length;
    }
  }
  return ends;
}

const isText = (line: string): boolean => !/^(?:---)?\s*$/.test(line) && !line.startsWith('<!-- message-id: ');

const trimRules = (lines: string[]): string[] => lines.slice(lines.findIndex(isText), lines.findLastIndex(isText) + 1);

// The extension heads a chat with its title and time, and the CLI with the time alone.
const titleIn = (head: string): SessionEvent[] => titleEvents(/^#{1,2} (.{1,200}) \(.{1,40}\)\s*$/m.exec(head)?.[1]);

// Claude Code follows a slash command with the text that it stands for, at the same moment.
const isExpansion = ({ time }: Part, before: Part | undefined): boolean =>
  before?.kind === 'user' &&
  (time ?? 0) - (before.time ?? 0) <= 1000 &&
  /^<command-(?:message|name)>/.test(before.lines.find(isText) ?? '');

/** Claude Code flags these in its own log, and SpecStory drops the flag. */
const NOT_TYPED = /^(?:\[Image: source: |Base directory for this skill: )/;
const SUMMARY = 'This session is being continued from';

const promptEvents = (text: string, id: () => string): SessionEvent[] =>
  NOT_TYPED.test(text) || isInjected(text)
    ? []
    : userEvents({ isCompactSummary: text.startsWith(SUMMARY) }, text, {}, id);

const REASONING = /^<think>.*?(?:<\/think>|(?!.))/gms;
/** Before there were tags for tool calls, a call was a message of its own. These say nothing that is kept. */
const BARE_CALL = /^(?:<details>|Read file: .*$|\*\*Agent task list:|```diff\n[\s\S]*```$)/;

function replyEvents(message: string, id: () => string, directory: string): SessionEvent[] {
  if (message.startsWith('Tool use: **')) return toolBlockEvents(message, id, directory);
  const texts = message.split(REASONING).map((text) => trimRules(text.split('\n')).join('\n').trim());
  return texts.flatMap((text) => (text && !BARE_CALL.test(text) ? { type: 'reply', id: id(), text } : []));
}
