// What Claude Code logs on the person's side, though the person did not type it as a prompt.
import { join } from 'node:path';
import { ifReadable, quietStat } from '../../project/paths.ts';
import { readTail } from '../../readers/files.ts';
import { elementText, withoutElement } from '../../readers/jsonl/elements.ts';
import { asFields, asString, extractTexts, type Fields, parseFields } from '../../readers/jsonl/fields.ts';
import { refusalEvents, type SessionEvent } from '../../sessions/events.ts';
import { FROM_AGENT } from './prompt.ts';

/** The name of the call for a command that the person runs with `!`. */
export const TYPED_CALL = 'typed';

const REFUSAL = /^(?:The user doesn't want to|Permission for this tool use was denied|\[Request interrupted by user)/;
const SAID = /the user said:\s*(.*?)(?:\n+Note: The user's next message.*)?$/s;
const OFFER_TO_CLARIFY = 'The user wants to clarify these questions';
const EXIT_CODE = /^(?:Error: )?Exit code (-?\d+)\n?/;
const ANSWER =
  /^((?:User has answered your questions|Your questions have been answered).*?)\s*You can now continue[^\n]*$/s;
const ADDED_ELEMENTS = ['system-reminder', 'ide_diagnostics'];
const AGENT_MESSAGE = /<((?:teammate|agent|cross-session)-message)\b[^>]{0,1000}>(.*?)(?:<\/\1>|$)/gs;
const SUBAGENT_FOOTER = /^(?:agentId: |<usage>)/;

/** The events of one `tool_result` block. `details` is the record's `toolUseResult`. */
export function resultEvents(block: Fields, details: unknown, id: () => string): SessionEvent[] {
  const call = asString(block.tool_use_id);
  const parts = extractTexts(block.content).filter((part) => !SUBAGENT_FOOTER.test(part));
  const text = ADDED_ELEMENTS.reduce(withoutElement, parts.join('\n\n'));
  if (block.is_error === true) return errorEvents(call, text, id);
  if (text.startsWith('<retrieval_status>')) return polledEvents(call, text, id);
  const { isAsync, backgroundTaskId, returnCodeInterpretation } = asFields(details);
  if (isAsync === true || text.startsWith('Async agent launched')) return [];
  const process = asString(backgroundTaskId);
  // Claude Code does not mark every other exit code as an error: grep's 1 has an interpretation instead.
  const exitCode = block.is_error === false && !process && !returnCodeInterpretation ? 0 : undefined;
  return [{ type: 'result', call, text: ANSWER.exec(text)?.[1] ?? text, exitCode, process }];
}

function errorEvents(call: string | undefined, text: string, id: () => string): SessionEvent[] {
  if (!REFUSAL.test(text)) {
    const [line = '', code] = EXIT_CODE.exec(text) ?? [];
    const output = text.startsWith('<tool_use_error>') ? '' : text.slice(line.length);
    return [{ type: 'result', call, text: output, exitCode: code ? Number(code) : undefined, outcome: 'failed' }];
  }
  const said = SAID.exec(text)?.[1];
  return refusalEvents(call, said?.startsWith(OFFER_TO_CLARIFY) ? undefined : said, id());
}

// What a task in the background has printed so far. A subagent's output lists its tool calls before its report.
function polledEvents(call: string | undefined, text: string, id: () => string): SessionEvent[] {
  const output = text.slice(text.indexOf('<output>') + '<output>'.length, text.lastIndexOf('</output>'));
  if (!text.includes('</output>')) return [];
  if (elementText(text, 'task_type') !== 'local_agent') {
    const code = elementText(text, 'exit_code');
    return [{ type: 'result', call, text: output, exitCode: code ? Number(code) : undefined }];
  }
  if (elementText(text, 'status') !== 'completed') return [];
  const lines = output.split('\n');
  const report = lines.slice(lines.findLastIndex((line) => line.startsWith('[Tool: ')) + 1).join('\n');
  return [{ type: 'finding', id: id(), text: report }];
}

/** The events of a notice: what another agent sent, or the output of a command run with `!`. */
export function noticeEvents(text: string, id: () => string): SessionEvent[] {
  if (text.startsWith('<bash-std')) {
    const output = ['bash-stdout', 'bash-stderr'].flatMap((name) => elementText(text, name) || []);
    return [{ type: 'result', call: TYPED_CALL, text: output.join('\n') }];
  }
  if (FROM_AGENT.test(text)) return [{ type: 'finding', id: id(), text: agentMessagesIn(text) }];
  const [start, end] = [text.indexOf('<result>'), text.lastIndexOf('</result>')];
  const isReport = text.startsWith('<task-notification>') && elementText(text, 'status') === 'completed';
  if (!isReport || start < 0 || end < start || /recall[ _-]worker/i.test(elementText(text, 'summary') ?? '')) return [];
  return [{ type: 'finding', id: id(), text: text.slice(start + '<result>'.length, end) }];
}

// Teammates also exchange JSON, to say that they are idle or shut down.
function agentMessagesIn(text: string): string {
  const messages = [...text.matchAll(AGENT_MESSAGE)].map(([, , message = '']) => message.trim());
  return messages.length
    ? messages.filter((message) => !parseFields(message)).join('\n\n')
    : text.replace(FROM_AGENT, '');
}

const SAVED_OUTPUT =
  /^\s*<persisted-output>\s*Output too large.{0,2000}[/\\]([^/\\\s]{1,255})\r?\n+Preview .*\n([\s\S]*?)(?:\n\.\.\.)?\n?<\/persisted-output>/;
/** Of longer output, the end is read: that is where a run sums up its failures. */
const MOST_SAVED_BYTES = 4 * 2 ** 20;

/**
 * A result with the whole output, where Claude Code logged only a preview. The file is looked for by its name in the
 * session's own folder, since the logged path may be another machine's, or lead anywhere.
 */
export function withSavedOutput(text: string, folder: string | undefined): string {
  return text.replace(SAVED_OUTPUT, (_, name: string, preview: string) => {
    const path = folder && name.endsWith('.txt') && join(folder, name);
    if (!path || !quietStat(path)?.isFile()) return preview;
    return ifReadable(() => readTail(path, MOST_SAVED_BYTES)) ?? preview;
  });
}
