import { asArray, asFields, asString, extractProse, extractTexts, type Fields } from '../../readers/jsonl/fields.ts';
import { asText, literals } from '../../readers/sqlite/sql.ts';
import type { SessionEvent, Tool, ToolResult } from '../../sessions/events.ts';
import { describeTool, KNOWN_TOOLS } from '../../sessions/tools.ts';
import type { StoredMessage } from './conversation.ts';

/** A tool call, and its result once it has one. */
export interface ToolUse {
  type: 'tool';
  tool: Tool;
  input?: Fields;
  result?: Omit<ToolResult, 'type' | 'call'> | undefined;
  /** What the person said on refusing it. */
  feedback?: string | undefined;
}

// What an edit replaces and writes is file content, so it stays in the database, unless the file may be a plan.
const BULKY_INPUT = ['oldString', 'newString', 'content', 'edits', 'old_string', 'new_string'].map(
  (key) => `'$.${key}'`,
);
const REFUSAL = /^(?:Error: )?The user (?:rejected permission|dismissed|declined)/;
const FEEDBACK = /with the following feedback: (.*)/s;
const REPORT = /<(task_result|actor_result|subagent)\b[^>]*>(.*)<\/\1>/s;
const FOOTER =
  /\s*<(task|bash|shell)_metadata>.*<\/\1_metadata>\s*$|\s*You can now continue with the user's answers in mind\.$/s;

/** An SQL test for whether the tool with this name is read. */
export const isKnownTool = (name: string): string => `lower(${name}) IN ${literals([...KNOWN_TOOLS, 'actor'])}`;

/** An SQL expression for the fields that `parseToolUse` needs of the tool call in some JSON. `name` is its name's key. */
export const toolFields = (json: string, name: string): string => `json_array(
  json_extract(${json}, '$.${name}'),
  json(CASE json_type(${json}, '$.state.input') WHEN 'object'
    THEN CASE WHEN json_extract(${json}, '$.state.input.filePath', '$.state.input.path') LIKE '%plans%.md%'
      THEN json_extract(${json}, '$.state.input')
      ELSE json_remove(json_extract(${json}, '$.state.input'), ${BULKY_INPUT.join()}) END END),
  json(json_extract(${json}, '$.state.status', '$.state.output', '$.state.content', '$.state.error', '$.state.metadata.exit', '$.state.metadata.output')))`;

/** The tool use that `toolFields` describes, in the tables of either generation. */
export function parseToolUse(fields: unknown): ToolUse | [] {
  const [name, given, state] = asArray(fields);
  const input = asFields(given);
  const tool = describeCall(name, input);
  if (!tool) return [];
  const [status, output, content, error, exit, shown] = asArray(state);
  if (status === 'error') return { type: 'tool', tool, ...readError(error) };
  if (status !== 'completed') return { type: 'tool', tool };
  const printed =
    tool.kind === 'shell'
      ? commandOutput(asText(output), asText(shown), content)
      : asText(output) || extractProse(content);
  // A subagent that goes on in the background has only said that it started.
  if (tool.kind === 'subagent' && /^<\w+ [^>]*state="(?!completed)/.test(printed)) return { type: 'tool', tool };
  if (name === 'actor' && !REPORT.test(printed)) return [];
  const text = ((tool.kind === 'subagent' && REPORT.exec(printed)?.[2]) || printed).replace(FOOTER, '');
  return { type: 'tool', tool, input, result: { text, exitCode: typeof exit === 'number' ? exit : undefined } };
}

// A plugin adds its text to the end of the output or, in 2.x, as a further part. What the person was shown has none.
function commandOutput(output: string, shown: string, content: unknown): string {
  if (output) return shown && output.startsWith(shown) ? shown : output;
  return extractTexts(content)[0] ?? '';
}

// MiMo starts subagents with `actor`, and its `task` only keeps a list of work. Both take an `operation` or a `script`.
function describeCall(name: unknown, input: Fields): Tool | undefined {
  if (name === 'actor') return describeTool('task', input.operation ?? input);
  return name === 'task' && (input.operation || input.script) ? undefined : describeTool(name, input);
}

// In 2.x the message of a rejection is the person's own words, unless a rule denied the call.
function readError(error: unknown): Pick<ToolUse, 'result' | 'feedback'> {
  const { type, message } = asFields(error);
  const text = asText(message ?? error);
  if (REFUSAL.test(text)) return { result: { text, outcome: 'refused' }, feedback: FEEDBACK.exec(text)?.[1] };
  if (type !== 'permission.rejected') return { result: { text, outcome: 'failed' } };
  return { result: { text, outcome: 'refused' }, feedback: text.startsWith('Permission denied') ? undefined : text };
}

/** The report of a subagent that ran in the background, if a synthetic message brings one. */
export function backgroundReport(message: string): { type: 'finding'; text: string }[] {
  const text = /^<(?:task|subagent) [^>]*state="completed"/.test(message) && REPORT.exec(message)?.[2];
  return text ? [{ type: 'finding', text }] : [];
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

// `plan_exit` takes no text. The plan is the file in a `plans` folder that the agent wrote and edited before the call.
const PLAN_FILE = /(?:^|[/\\])\.?plans[/\\][^/\\]+\.md$/;

/** Gives each plan in a session's messages its text. */
export function fillInPlans(messages: StoredMessage[]): void {
  const uses = messages.flatMap(({ utterances }) => utterances).filter((use): use is ToolUse => use.type === 'tool');
  const files = new Map<string, string>();
  let latest = '';
  for (const { tool, input = {}, result } of uses) {
    if (tool.kind === 'plan') tool.text ||= latest;
    const path = tool.kind === 'edit' && result && !result.outcome && tool.paths.find((each) => PLAN_FILE.test(each));
    if (!path) continue;
    latest = applyEdit(files.get(path) ?? '', input);
    files.set(path, latest);
  }
}

// A change that cannot be followed, such as a patch, leaves the text unknown.
function applyEdit(text: string, { content, oldString, newString, replaceAll }: Fields): string {
  if (typeof content === 'string') return content;
  const old = asString(oldString);
  if (!old || typeof newString !== 'string' || !text.includes(old)) return '';
  return replaceAll ? text.replaceAll(old, () => newString) : text.replace(old, () => newString);
}
