import { extractTypedInput } from '../agents/claude-code/prompt.ts';
import { isInjected, isMarkup, stripEditorContext } from '../agents/codex/speech.ts';
import { REPORT_OPENING } from '../contract/marks.ts';
import { withoutElement } from '../readers/jsonl/elements.ts';
import type { HookInput } from './input.ts';

/** A long prompt says what it wants at its start. The rest is mostly pasted. */
const LONGEST_PROMPT = 2000;
// The message that starts the worker, a call of the skill by name, and a report that is passed on.
const PART_OF_A_RECALL = new RegExp(
  String.raw`\brecall worker\b|(?:^|\s)[/$][\w:-]{0,40}memory-recall\b|${REPORT_OPENING}`,
);

/** What a person asked of the primary agent. It is empty for a subagent's task, a host's notification or a shell command. */
export function typedPrompt({ prompt, subagent }: HookInput): string {
  if (subagent || isInjected(prompt)) return '';
  // Gemini CLI puts the brief in front of a session's first prompt.
  const { type, text } = extractTypedInput(stripEditorContext(withoutElement(prompt, 'hook_context')));
  if (type !== 'user' || isMarkup(text) || PART_OF_A_RECALL.test(text)) return '';
  return text.slice(0, LONGEST_PROMPT);
}
