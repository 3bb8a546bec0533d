// What an adapter makes of its agent's log. Everything else about a session is worked out from these.

/** One record of a log, or one message of a database. */
export interface Step {
  events: SessionEvent[];
  /** Epoch milliseconds. */
  time?: number | undefined;
  /** The working directory. A turn made inside another repository is left out. */
  directory?: string | undefined;
  /** The git branch that was checked out. */
  branch?: string | undefined;
  /** Whether the agent ran with no terminal or editor of its own, as under a script or an SDK, if the record says. */
  isHeadless?: boolean | undefined;
  /** A subagent took this step. */
  isDelegated?: boolean | undefined;
  /** The session's id, if the record knows it better than the log does. */
  session?: string | undefined;
  /** The record's own name, in a log whose records form a tree or that can rewind to a record. */
  node?: string | undefined;
  /**
   * The record that this one follows, or `null` for the start of the session. Give it only for records on the
   * person's side. The agent's own records fork at parallel tool calls, and nothing is abandoned there.
   */
  parent?: string | null | undefined;
}

export type SessionEvent =
  | Prompt
  | Statement
  | ToolCall
  | ToolResult
  /** A record that may be a message, in a form that the adapter does not know. It keeps its place in the session's tree. */
  | { type: 'unknown' }
  /** The agent dropped the earlier messages from the model's context, with or without a summary. */
  | { type: 'compaction' }
  /** The agent itself made a commit, with no command to show it. */
  | { type: 'commit'; hash: string | undefined; subject: string }
  /** The last title of the highest rank is the session's. */
  | { type: 'title'; text: string; rank: number }
  /** The person took back their last few prompts, or a record and all that followed it. */
  | { type: 'rewind'; to: { promptsAgo: number } | { node: string } };

/**
 * What the person said, with any blocks that were put around it. It opens an exchange, even if it is blank, as a prompt
 * of pictures alone is.
 */
export interface Prompt {
  type: 'prompt';
  /** The id of its turn. The copies of a message in forked sessions must share it. */
  id: string;
  text: string;
  /** The person said it while refusing a tool call. */
  isRefusal?: boolean | undefined;
  /** The plan that the agent wrote into this prompt, when the person approved it and began a new session. */
  approvedPlan?: string | undefined;
}

/** A prompt that is known to have no words, such as a slash command with no arguments. */
export const BARE_PROMPT: Prompt = { type: 'prompt', id: '', text: '' };

/** The agent's prose, a plan, a subagent's final report, or the summary that a compaction wrote. */
export interface Statement {
  type: 'reply' | 'plan' | 'finding' | 'summary';
  id: string;
  text: string;
}

export type Tool =
  /** `directory` is where it ran, if the call names a place. */
  | { kind: 'shell'; command: string; directory?: string | undefined }
  /** Asks a command that was left running for more output. */
  | { kind: 'poll'; process: string }
  | { kind: 'edit'; paths: string[] }
  | { kind: 'plan'; text: string }
  /** The questions are needed only where the result does not repeat them. */
  | { kind: 'question'; questions: Question[] }
  | { kind: 'subagent' };

export interface Question {
  id?: unknown;
  text: string;
}

export interface ToolCall {
  type: 'call';
  /** The id of its turn. The turn for its result gets an id that is made from this one. */
  id: string;
  /** The agent's name for the call, which its result repeats. */
  call: string | undefined;
  tool: Tool;
}

/** The result of any call. It is dropped unless the call was one of those that `Tool` describes. */
export interface ToolResult {
  type: 'result';
  call: string | undefined;
  /** The output, without the agent's wrapping. */
  text: string;
  /** In place of `text`: what the person chose, by the id of each question. */
  choices?: [id: unknown, chosen: readonly unknown[]][];
  exitCode?: number | undefined;
  /** `failed`: the agent marks it as an error. `refused`: the person did not let it run. */
  outcome?: 'failed' | 'refused' | undefined;
  /** The command is still running, and polls will name it by this. */
  process?: string | undefined;
}

/** The event for a title, or none if `text` cannot be one. */
export const titleEvents = (text: unknown, rank = 1): SessionEvent[] =>
  typeof text === 'string' && text.trim() ? [{ type: 'title', text: text.trim(), rank }] : [];

/** The events of a call that the person did not let run. What they said on refusing it, if anything, is a prompt. */
export function refusalEvents(call: string | undefined, said: string | undefined, id: string): SessionEvent[] {
  const refusal: SessionEvent = { type: 'result', call, text: '', outcome: 'refused' };
  return said ? [refusal, { type: 'prompt', id, text: said, isRefusal: true }] : [refusal];
}
