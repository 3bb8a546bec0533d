import { fieldsOf, proseOf } from '../../readers/jsonl/fields.ts';
import { asList, asText, literals } from '../../readers/sqlite/sql.ts';
import type { SessionEvent, Tool, ToolResult } from '../../sessions/events.ts';
import { describeTool, KNOWN_TOOLS } from '../../sessions/tools.ts';

/** A tool call, and its result once it has one. */
export interface ToolUse {
  type: 'tool';
  tool: Tool;
  result?: Omit<ToolResult, 'type' | 'call'> | undefined;
  /** What the person said on refusing it. */
  feedback?: string | undefined;
}

// What an edit replaces and writes is file content, so it stays in the database.
const BULKY_INPUT = ['oldString', 'newString', 'content', 'edits', 'old_string', 'new_string'].map(
  (key) => `'$.${key}'`,
);
const REFUSAL = /^(?:Error: )?The user (?:rejected permission|dismissed|declined)/;
const FEEDBACK = /with the following feedback: (.*)/s;
const REPORT = /<(task_result|subagent)\b[^>]*>(.*)<\/\1>/s;
const FOOTER =
  /\s*<(task|bash|shell)_metadata>.*<\/\1_metadata>\s*$|\s*You can now continue with the user's answers in mind\.$/s;

/** An SQL test for whether the tool with this name is read. */
export const isKnownTool = (name: string): string => `lower(${name}) IN ${literals(KNOWN_TOOLS)}`;

/** An SQL expression for the fields that `toolUseOf` needs of the tool call in some JSON. `name` is its name's key. */
export const toolFields = (json: string, name: string): string => `json_array(
  json_extract(${json}, '$.${name}'),
  json(CASE json_type(${json}, '$.state.input') WHEN 'object'
    THEN json_remove(json_extract(${json}, '$.state.input'), ${BULKY_INPUT.join()}) END),
  json(json_extract(${json}, '$.state.status', '$.state.output', '$.state.content', '$.state.error', '$.state.metadata.exit')))`;

/** The tool use that `toolFields` describes, in the tables of either generation. */
export function toolUseOf(fields: unknown): ToolUse | [] {
  const [name, input, state] = asList(fields);
  const tool = describeTool(name, input);
  if (!tool) return [];
  const [status, output, content, error, exit] = asList(state);
  if (status === 'error') {
    const { type, message } = fieldsOf(error);
    const text = asText(message ?? error);
    const outcome = type === 'permission.rejected' || REFUSAL.test(text) ? 'refused' : 'failed';
    return { type: 'tool', tool, result: { text, outcome }, feedback: FEEDBACK.exec(text)?.[1] };
  }
  if (status !== 'completed') return { type: 'tool', tool };
  const printed = asText(output) || proseOf(content);
  // A subagent that goes on in the background has only said that it started.
  if (tool.kind === 'subagent' && /^<\w+ [^>]*state="(?!completed)/.test(printed)) return { type: 'tool', tool };
  const text = ((tool.kind === 'subagent' && REPORT.exec(printed)?.[2]) || printed).replace(FOOTER, '');
  return { type: 'tool', tool, result: { text, exitCode: typeof exit === 'number' ? exit : undefined } };
}

/** The events of a tool use. `idFor` makes the id of a turn from its type and text. */
export function toolEvents(
  { tool, result, feedback }: ToolUse,
  idFor: (type: string, text: string) => string,
): SessionEvent[] {
  const id = tool.kind === 'shell' ? idFor('command', tool.command) : idFor(tool.kind, result?.text ?? '');
  const events: SessionEvent[] = [{ type: 'call', id, call: id, tool }];
  if (result) events.push({ type: 'result', call: id, ...result });
  if (feedback) events.push({ type: 'prompt', id: idFor('user', feedback), text: feedback, isRefusal: true });
  return events;
}
