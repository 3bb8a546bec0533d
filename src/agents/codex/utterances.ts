import { withoutElement, withoutSpans } from '../../readers/jsonl/elements.ts';
import { asFields, asString, extractTexts, type Fields } from '../../readers/jsonl/fields.ts';
import { extractCommand, extractWorkdir, LOADS_SKILL } from './command.ts';

/** Something said or run, as one of a rollout's two streams has it. */
export interface Utterance {
  type: 'user' | 'assistant' | 'command';
  text: string;
  /** The id of a command's tool call. */
  call?: string;
  directory?: string | undefined;
}

/** What a `response_item` holds: the stream that the model saw. */
export function itemUtterances(item: Fields): Utterance[] {
  if (item.type !== 'message') return commandUtterances(item);
  const texts = extractTexts(item.content);
  if (item.role === 'assistant') return assistantUtterances(texts);
  return item.role === 'user' ? userUtterances(texts.filter((text) => !isMarkup(text))) : [];
}

/** What an `event_msg` holds: the stream that the person saw. */
export function eventUtterances(event: Fields): Utterance[] {
  if (event.type === 'user_message') return userUtterances(extractTexts(event.message));
  if (event.type === 'agent_message') return assistantUtterances(extractTexts(event.message));
  if (event.type !== 'item_completed') return [];
  const item = asFields(event.item);
  const texts = extractTexts(item.content);
  // A prompt of pictures alone has no text, and still counts as a turn in a rollback.
  if (item.type === 'UserMessage') return userUtterances(texts.length > 0 ? texts : ['']);
  return item.type === 'AgentMessage' ? assistantUtterances(texts) : commandUtterances(item);
}

function userUtterances(parts: string[]): Utterance[] {
  const typed = parts.filter((part) => !isInjected(part));
  return typed.length > 0 ? [{ type: 'user', text: stripEditorContext(typed.join('\n\n')) }] : [];
}

const assistantUtterances = (parts: string[]): Utterance[] =>
  parts.map((part) => ({ type: 'assistant', text: stripCitations(part) }));

function commandUtterances(item: Fields): Utterance[] {
  const text = extractCommand(item);
  if (!text || text.startsWith('apply_patch') || LOADS_SKILL.test(text)) return [];
  return [
    { type: 'command', text, call: asString(item.call_id) ?? asString(item.id), directory: extractWorkdir(item) },
  ];
}

const INJECTED_OPENINGS = [
  '# AGENTS.md instructions',
  '<user_instructions>',
  '<environment_context>',
  '<skill>',
  '<turn_aborted>',
  '<user_shell_command>',
  '<subagent_notification>',
  '<recommended_plugins>',
  '<goal_context>',
  '<codex_internal_context',
  '<hook_prompt',
  '<external_',
  'Warning: apply_patch was requested via',
  'Warning: The maximum number of unified exec',
  'Warning: Your account was flagged',
  'Another language model started to solve',
];
const IMAGE_LABEL = /^<\/?image(?: [^>]{0,1000})?>$/;
const EDITOR_REQUEST = '## My request for Codex:';
const IMPORT_MARK = '<EXTERNAL SESSION IMPORTED>';

/** Whether Codex, and no person, wrote this part of a user message. The ids of later turns depend on the answer. */
export function isInjected(part: string): boolean {
  const text = part.trimStart();
  return INJECTED_OPENINGS.some((opening) => text.startsWith(opening));
}

/**
 * Whether a part of what the model saw is one whole element, as each new kind of injected context has been.
 * If a person did type it, the event stream has it too.
 */
function isMarkup(part: string): boolean {
  const text = part.trim();
  const name = /^<([a-z][\w-]{0,60})[ >]/i.exec(text)?.[1];
  return IMAGE_LABEL.test(text) || (name !== undefined && text.endsWith(`</${name}>`));
}

/** The person's words, without the context that an editor puts before them. */
function stripEditorContext(text: string): string {
  const at = text.indexOf(EDITOR_REQUEST);
  return withoutImportedTools(at < 0 ? text : text.slice(at + EDITOR_REQUEST.length));
}

/** The agent's words, without citations of its memory. */
const stripCitations = (text: string): string => withoutImportedTools(withoutElement(text, 'oai-mem-citation'));

// A session imported from another agent has its tool calls and their output written into the messages.
function withoutImportedTools(text: string): string {
  if (text.trim() === IMPORT_MARK) return '';
  return ['external_agent_tool_call', 'external_agent_tool_result'].reduce(
    (rest, name) => withoutSpans(rest, `[${name}`, `[/${name}]`),
    text,
  );
}
