// `plan_exit` takes no text. The plan is the file in a `plans` folder that the agent wrote and edited before the call.
import { asString, type Fields } from '../../readers/jsonl/fields.ts';
import type { StoredMessage } from './conversation.ts';
import type { ToolUse } from './tool-use.ts';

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
