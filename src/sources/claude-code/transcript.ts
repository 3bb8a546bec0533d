import { idOf } from '../../readers/files.ts';
import { withoutPreamble } from '../../readers/jsonl/elements.ts';
import { type Fields, fieldsOf, listOf, proseOf, stringOf, timeOf } from '../../readers/jsonl/fields.ts';
import { type Format, type Marks, ranked, type Title } from '../../readers/jsonl/format.ts';
import type { Entry } from '../../readers/source.ts';
import { hashText } from '../../text/hash.ts';
import { type Message, summaryOf, turnOf } from '../history.ts';
import { promptOf } from './prompt.ts';

interface State extends Marks {
  /** The hash of the last prompt typed while the agent was busy, which a `user` line may repeat. */
  queued?: number;
}

/** The message for one part of a line: its prose is part 0, and each command is another. */
type MessageOf = (part: number) => Message;

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const SHELL_TOOLS = new Set<unknown>(['Bash', 'PowerShell']);
const PREAMBLE = /^This session is being continued.*(?:below:|of the conversation\.)$/;

/** The format of the transcript whose file name, less its extension, is `stem`. */
export function transcriptFormat(stem: string): Format<State> {
  // Lines that a fork copied may still name the session they came from.
  const ownSession = UUID.test(stem) ? stem : undefined;

  function entriesOf(record: Fields, line: number, state: State): (Entry | undefined)[] {
    if (record.isSidechain === true) return [];
    const messageOf: MessageOf = (part) => ({
      id: idOf('claude-code', keyOf(record) ?? `${stem}:${line}`, part),
      session: ownSession ?? stringOf(record.sessionId) ?? stem,
      time: timeOf(record.timestamp),
      line,
      directory: stringOf(record.cwd),
    });
    if (record.subtype === 'compact_boundary' || record.isCompactSummary === true) state.compactedAt = line;
    if (record.type === 'assistant') return assistantEntries(record, messageOf);
    if (record.type === 'user') return [userEntry(record, state, messageOf)];
    return record.type === 'attachment' ? [queuedEntry(record, state, messageOf)] : [];
  }

  return { start: () => ({}), entriesOf, titleOf };
}

// What a line shares with its copies in forked sessions.
function keyOf(record: Fields): string | undefined {
  const uuid = stringOf(fieldsOf(record.forkedFrom).messageUuid) ?? stringOf(record.uuid);
  if (uuid || record.type !== 'attachment' || !stringOf(record.timestamp)) return uuid;
  return `${record.timestamp}:${proseOf(fieldsOf(record.attachment).prompt)}`;
}

function assistantEntries(record: Fields, messageOf: MessageOf): (Entry | undefined)[] {
  const { content, model } = fieldsOf(record.message);
  if (record.isApiErrorMessage === true || record.isMeta === true || model === '<synthetic>') return [];
  const prose = proseOf(content);
  const entries = prose ? [turnOf('assistant', prose, messageOf(0))] : [];
  for (const [index, block] of listOf(content).entries()) {
    const { type, name, input } = fieldsOf(block);
    const command = type === 'tool_use' && SHELL_TOOLS.has(name) && stringOf(fieldsOf(input).command);
    if (command) entries.push(turnOf('command', command, messageOf(index + 1)));
  }
  return entries;
}

function userEntry(record: Fields, state: State, messageOf: MessageOf): Entry | undefined {
  const { content } = fieldsOf(record.message);
  if (record.isCompactSummary === true) return summaryOf(withoutPreamble(proseOf(content), PREAMBLE), messageOf(0));
  if (record.isMeta === true || record.promptSource === 'system') return undefined;
  const { type, text } = promptOf(content);
  if (!text) return undefined;
  const isRepeat = state.queued !== undefined && state.queued === hashText(text);
  state.queued = undefined;
  return isRepeat ? undefined : turnOf(type, text, messageOf(0));
}

function queuedEntry(record: Fields, state: State, messageOf: MessageOf): Entry | undefined {
  const { type, commandMode = 'prompt', prompt, isMeta } = fieldsOf(record.attachment);
  if (type !== 'queued_command' || commandMode !== 'prompt' || isMeta === true) return undefined;
  const typed = promptOf(prompt);
  state.queued = hashText(typed.text);
  return turnOf(typed.type, typed.text, messageOf(0));
}

// An old `summary` line is no title: it may describe another file's conversation.
function titleOf(record: Fields): Title | undefined {
  if (record.type === 'custom-title') return ranked(record.customTitle, 2);
  return record.type === 'ai-title' ? ranked(record.aiTitle, 1) : undefined;
}
