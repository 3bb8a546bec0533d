import { withoutElement, withoutSpans } from '../../readers/jsonl/elements.ts';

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

/** Whether Codex, and no person, wrote this part of a user message. */
export function isInjected(part: string): boolean {
  const text = part.trimStart();
  return INJECTED_OPENINGS.some((opening) => text.startsWith(opening));
}

/**
 * Whether a part of what the model saw is one whole element, as each new kind of injected context has been.
 * If a person did type it, the event stream has it too.
 */
export function isMarkup(part: string): boolean {
  const text = part.trim();
  const name = /^<([a-z][\w-]{0,60})[ >]/i.exec(text)?.[1];
  return IMAGE_LABEL.test(text) || (name !== undefined && text.endsWith(`</${name}>`));
}

/** The person's words, without the context that an editor puts before them. */
export function stripEditorContext(text: string): string {
  const at = text.indexOf(EDITOR_REQUEST);
  return withoutImportedTools(at < 0 ? text : text.slice(at + EDITOR_REQUEST.length));
}

/** The agent's words, without citations of its memory. */
export const stripCitations = (text: string): string => withoutImportedTools(withoutElement(text, 'oai-mem-citation'));

// A session imported from another agent has its tool calls and their output written into the messages.
function withoutImportedTools(text: string): string {
  if (text.trim() === IMPORT_MARK) return '';
  return ['external_agent_tool_call', 'external_agent_tool_result'].reduce(
    (rest, name) => withoutSpans(rest, `[${name}`, `[/${name}]`),
    text,
  );
}
