import { existsSync } from 'node:fs';
import type { SourceName } from '../../contract/memory.ts';
import type { Settings } from '../../project/settings.ts';
import { makeId } from '../../readers/files.ts';
import { brokenRowWarnings } from '../../sessions/database.ts';
import { type SessionEvent, titleEvents } from '../../sessions/events.ts';
import { unknownFormatWarning } from '../../sessions/format-check.ts';
import { readSession, type SessionFacts } from '../../sessions/session.ts';
import type { Batch } from '../../sources/source.ts';
import type { Import } from './catalog.ts';
import { fillInPlans, type ToolUse, toolEvents } from './tool-use.ts';

/** Something said, a subagent's report, a compaction with or without a summary, or a tool call with its result. */
export type Utterance = (
  | { type: 'user' | 'assistant' | 'finding' | 'summary' | 'compaction'; text: string }
  | ToolUse
) & {
  /** The id of its part, in the tables that have parts. */
  part?: string;
};

export interface StoredMessage {
  id: string;
  time: number;
  utterances: Utterance[];
}

/** A session's messages in order, whichever tables they came from. */
export interface Transcript {
  messages: StoredMessage[];
  /** How many rows hold broken JSON. */
  broken: number;
  /** It holds at least a prompt and an answer, and none of its rows is in a form that is known. */
  isUnknown: boolean;
}

export interface Conversation extends Transcript {
  title: string;
  /** Where the user's undo begins: at a message, or at one of its parts. */
  revert: { message: string; part: string };
  /** Whether MiMo copied a message from another tool. */
  isImported(message: StoredMessage): boolean;
}

interface BatchContext {
  source: SourceName;
  path: string;
  /** Whether messages copied from another tool are to be read from here. */
  keepsImports: boolean;
}

const PLACEHOLDER_TITLE = /^(?:New session - \d{4}-\d\d-\d\dT.*|Untitled)$/;
const ID_CHARACTERS = 200;

// `opencode run` wraps an argument that holds a space in quotes, and escapes the quotes within.
function removeRunQuotes(text: string): string {
  const prompt = text.trim();
  const inner = prompt.slice(1, -1);
  const isWrapped = prompt.startsWith('"') && prompt.endsWith('"') && inner.includes(' ') && !/(?<!\\)"/.test(inner);
  return isWrapped ? inner.replaceAll('\\"', '"') : text;
}

// An undo leaves the rows in place until the next prompt.
function dropUndoneMessages({ messages, revert }: Conversation): StoredMessage[] {
  const at = messages.findIndex(({ id }) => id === revert.message);
  const message = messages[at];
  if (!message) return messages;
  const utterances = message.utterances.filter(({ part }) => part && part < revert.part);
  return [...messages.slice(0, at), { ...message, utterances }];
}

function messageEvents(utterance: Utterance, time: number, source: SourceName): SessionEvent[] {
  // Row ids are of no use here: a fork's copies get new ones, and must share an id with their originals.
  const idFor = (type: string, text: string): string =>
    makeId(source, time, type, text.length, text.slice(0, ID_CHARACTERS));
  if (utterance.type === 'tool') return toolEvents(utterance, idFor);
  const { type, text } = utterance;
  if (type === 'compaction') return [{ type }];
  const id = idFor(type, text);
  if (type === 'user') return [{ type: 'prompt', id, text: removeRunQuotes(text) }];
  return [{ type: type === 'assistant' ? 'reply' : type, id, text }];
}

function chooseUtterances(message: StoredMessage, conversation: Conversation, reading: BatchContext): Utterance[] {
  if (!conversation.isImported(message)) return message.utterances;
  if (!reading.keepsImports) return [];
  return message.utterances.map((said) => (said.type === 'user' ? { ...said, text: importedText(said.text) } : said));
}

/** The turns and summaries of one session. */
export function toBatch(conversation: Conversation, facts: SessionFacts, reading: BatchContext): Batch {
  fillInPlans(conversation.messages);
  const steps = dropUndoneMessages(conversation).flatMap((message) =>
    chooseUtterances(message, conversation, reading).map((utterance) => ({
      events: messageEvents(utterance, message.time, reading.source),
      time: message.time || undefined,
      isHeadless: (utterance.type === 'user' && removeRunQuotes(utterance.text) !== utterance.text) || undefined,
    })),
  );
  const title = { events: titleEvents(conversation.title.replace(PLACEHOLDER_TITLE, '')) };
  const unknown = conversation.isUnknown
    ? [unknownFormatWarning(reading.path, `some sessions of ${reading.path}`)]
    : [];
  const warnings = [...brokenRowWarnings(conversation.broken, facts.id, reading.path), ...unknown];
  return { ...readSession(facts, [...steps, title]), warnings };
}

const SOURCE_OF: Record<string, SourceName | undefined> = { cc: 'claude-code', codex: 'codex', opencode: 'opencode' };
const INJECTED =
  /^\s*(?:<[a-z]+[-_][\w-]+[ >]|# AGENTS\.md instructions|Caveat: The messages below|\[Request interrupted)/;

/** Whether an import is read from MiMo's copy: only once the original is gone, and never if its source is off. */
export function keepsImport({ tool, path }: Import, { off }: Settings): boolean {
  const source = SOURCE_OF[tool];
  return !source || !(off.includes(source) || existsSync(path));
}

/** An imported user message, or nothing if it is context that its agent injected: the import loses that mark. */
const importedText = (text: string): string => (INJECTED.test(text) ? '' : text);
