import type { SqlRow } from '../../readers/sqlite/sql.ts';
import type { ToolUse } from './tool-use.ts';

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

/** Rows by the value of one column. */
export function groupRows(rows: SqlRow[], column: number): Map<unknown, SqlRow[]> {
  const groups = new Map<unknown, SqlRow[]>();
  for (const row of rows) {
    const group = groups.get(row[column]);
    if (group) group.push(row);
    else groups.set(row[column], [row]);
  }
  return groups;
}
