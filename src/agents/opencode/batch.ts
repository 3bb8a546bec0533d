import type { SourceName } from '../../contract/memory.ts';
import { makeId } from '../../readers/files.ts';
import { brokenRowWarnings } from '../../readers/sqlite/failure.ts';
import { type SessionEvent, titleEvents } from '../../sessions/events.ts';
import { unknownFormatWarning } from '../../sessions/format-check.ts';
import { readSession, type SessionFacts } from '../../sessions/session.ts';
import type { Batch } from '../../sources/source.ts';
import type { Conversation, StoredMessage, Utterance } from './conversation.ts';
import { importedText } from './imports.ts';
import { fillInPlans } from './plans.ts';
import { toolEvents } from './tool-use.ts';

export interface BatchContext {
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
    })),
  );
  const title = { events: titleEvents(conversation.title.replace(PLACEHOLDER_TITLE, '')) };
  const unknown = conversation.isUnknown
    ? [unknownFormatWarning(reading.path, `some sessions of ${reading.path}`)]
    : [];
  const warnings = [...brokenRowWarnings(conversation.broken, facts.id, reading.path), ...unknown];
  return { ...readSession(facts, [...steps, title]), warnings };
}
