// What one message of a chat says.
import { makeId } from '../../readers/files.ts';
import { elementText, withoutElement } from '../../readers/jsonl/elements.ts';
import { asArray, asFields, asString, type Fields, parseFields } from '../../readers/jsonl/fields.ts';
import { BARE_PROMPT, refusalEvents, type SessionEvent } from '../../sessions/events.ts';
import { describeTool } from '../../sessions/tools.ts';
import { typedWords } from '../../sessions/typed-words.ts';
import { isKnownContent, readShellReport, responseText, snapshotText, textsOfParts } from './parts.ts';

const NOTICES = new Set<unknown>(['info', 'warning', 'error']);
const NOT_TYPED = /^(?:<session_context>|(?:System: )?Please continue\.$)/;
const BARE_COMMAND = /^\/[\w:-]+$/;
const TYPED_COMMAND =
  /^I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n/s;
const SUMMARY = /^(?:<scratchpad>.*?<\/scratchpad>\s*)?(?:```xml\s*)?<state_snapshot>/s;
const ACKNOWLEDGEMENT = 'Got it. Thanks for the additional context!';
const SUBAGENT_HEADER = /^Subagent '.*' finished\.\nTermination Reason: .*\nResult:\n/;
const REFUSAL = /^(?:Plan rejected\.|User dismissed ask_user|User cancelled the plan)/;
const FEEDBACK = /^Plan rejected\. User feedback: (.*?)\n+The plan is stored at: /s;

/** The events of a message, apart from its tool calls. */
export function speechEvents({ type, content, displayContent }: Fields, id: string): SessionEvent[] {
  if (NOTICES.has(type)) return [];
  if ((type !== 'gemini' && type !== 'user') || !isKnownContent(displayContent ?? content))
    return [{ type: 'unknown' }];
  if (type === 'gemini') {
    const text = textsOfParts(content).join('');
    return text.trim() && text !== ACKNOWLEDGEMENT ? [{ type: 'reply', id, text }] : [];
  }
  const whole = withoutElement(textsOfParts(displayContent ?? content).join(''), 'hook_context').trim();
  if (whole.startsWith('User steering update:'))
    return [{ type: 'prompt', id, text: elementText(whole, 'user_input') ?? '' }];
  const isToolOutput = asArray(content).some((part) => asFields(part).functionResponse);
  if (!whole || isToolOutput || NOT_TYPED.test(whole)) return [];
  if (BARE_COMMAND.test(whole)) return [BARE_PROMPT];
  if (SUMMARY.test(whole)) return [{ type: 'summary', id, text: snapshotText(whole) ?? whole }];
  const [opening, command] = TYPED_COMMAND.exec(whole) ?? [];
  // A compaction's copy of a prompt is known by its words, and has the files that the prompt named.
  if (!opening || !command) return [{ type: 'prompt', id, text: typedWords(whole) }];
  return [
    { type: 'call', id, call: id, tool: { kind: 'shell', command } },
    { type: 'result', call: id, text: whole.slice(opening.length).replace(/\n```$/, '') },
  ];
}

/**
 * The events of one entry of `toolCalls`: the call, and its result if it has one yet. `plan` is the plan that it
 * names.
 */
export function toolEvents(toolCall: Fields, id: string, plan?: string): SessionEvent[] {
  const { name, args, status, result, resultDisplay } = toolCall;
  const tool = describeTool(name, { plan, ...asFields(args) });
  if (!tool) return [];
  const call: SessionEvent = { type: 'call', id, call: id, tool };
  if (status !== 'success' && status !== 'error' && status !== 'cancelled') return [call];
  const text = responseText(result);
  if (status === 'cancelled' || (tool.kind !== 'shell' && REFUSAL.test(text))) {
    return [call, ...refusalEvents(id, FEEDBACK.exec(text)?.[1], makeId('gemini-cli', id, 'feedback'))];
  }
  // A command that failed is still logged as a success. The model gets answers as JSON, and the person in words.
  const output =
    tool.kind === 'shell'
      ? readShellReport(text)
      : { text: (tool.kind === 'question' && asString(resultDisplay)) || reportIn(text) };
  return [call, { type: 'result', call: id, ...output, outcome: status === 'error' ? 'failed' : undefined }];
}

// The stock subagent gives its report as JSON.
function reportIn(output: string): string {
  const report = output.replace(SUBAGENT_HEADER, '');
  return asString(parseFields(report)?.response) ?? report;
}
