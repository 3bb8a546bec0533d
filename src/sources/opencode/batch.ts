import type { SourceName, Warning } from '../../contract/memory.ts';
import { idOf } from '../../readers/files.ts';
import type { Batch, Entry } from '../../readers/source.ts';
import { plural } from '../../text/plural.ts';
import { summaryOf, turnOf } from '../history.ts';
import type { Conversation, StoredMessage, Utterance } from './conversation.ts';
import { importedText } from './imports.ts';

export interface Reading {
  source: SourceName;
  path: string;
  session: string;
  /** Whether messages copied from another tool are to be read from here. */
  keepsImports: boolean;
}

const PLACEHOLDER_TITLE = /^(?:New session - \d{4}-\d\d-\d\dT.*|Untitled)$/;
const ID_CHARACTERS = 200;

// `opencode run` wraps an argument that holds a space in quotes, and escapes the quotes within.
function unquoted(text: string): string {
  const prompt = text.trim();
  const inner = prompt.slice(1, -1);
  const isWrapped = prompt.startsWith('"') && prompt.endsWith('"') && inner.includes(' ') && !/(?<!\\)"/.test(inner);
  return isWrapped ? inner.replaceAll('\\"', '"') : text;
}

// An undo leaves the rows in place until the next prompt.
function standingMessages({ messages, revert }: Conversation): StoredMessage[] {
  const at = messages.findIndex(({ id }) => id === revert.message);
  const message = messages[at];
  if (!message) return messages;
  const utterances = message.utterances.filter(({ part }) => part && part < revert.part);
  return [...messages.slice(0, at), { ...message, utterances }];
}

function entryOf({ type, text }: Utterance, time: number, position: number, reading: Reading): Entry | undefined {
  if (type === 'compaction') return undefined;
  // Row ids are of no use here: a fork's copies get new ones, and must share an id with their originals.
  const id = idOf(reading.source, time, type, text.length, text.slice(0, ID_CHARACTERS));
  const message = { id, session: reading.session, time: time || undefined, position };
  return type === 'summary' ? summaryOf(text, message) : turnOf(type, type === 'user' ? unquoted(text) : text, message);
}

function brokenRows(count: number, { path, session }: Reading): Warning[] {
  const message = `Skipped ${plural(count, 'row')} of broken JSON in session ${session} of ${path}.`;
  return count > 0 ? [{ code: 'rows_skipped', message, path, count }] : [];
}

function utterancesOf(message: StoredMessage, conversation: Conversation, reading: Reading): Utterance[] {
  if (!conversation.isImported(message)) return message.utterances;
  if (!reading.keepsImports) return [];
  return message.utterances.map((said) => (said.type === 'user' ? { ...said, text: importedText(said.text) } : said));
}

/** The turns and summaries of one session. */
export function batchOf(conversation: Conversation, reading: Reading): Batch {
  const entries = new Map<string, Entry>();
  let position = 0;
  let compactedAt: number | undefined;
  for (const message of standingMessages(conversation)) {
    for (const utterance of utterancesOf(message, conversation, reading)) {
      const entry = entryOf(utterance, message.time, ++position, reading);
      // MiMo keeps a summary twice: on the compaction and as a message.
      if (entry) entries.set(entry.kind === 'digest' ? entry.content : entry.id + entry.content, entry);
      if (utterance.type === 'compaction' || entry?.kind === 'digest') compactedAt = position;
    }
  }
  return {
    entries: [...entries.values()].sort((a, b) => (a.position ?? 0) - (b.position ?? 0)),
    title: conversation.title.replace(PLACEHOLDER_TITLE, '') || undefined,
    compactedAt,
    warnings: brokenRows(conversation.broken, reading),
  };
}
