import { asArray, asFields, asString, extractProse, type Fields, parseFields } from '../../readers/jsonl/fields.ts';
import type { SessionEvent, ToolResult } from '../../sessions/events.ts';

// The usual shell marks only a code other than 0. The persistent shell always writes one, in the second form.
const EXIT_CODE = /\n?\[(?:exit code:|Command finished with exit code) (-?\d+)\]\s*$/;
const NO_EXIT_CODE = /\[(?:timed out after|killed by signal:|stopped:|still running after|shell) [^\n]*\]\s*$/;
const MARKER_CHARACTERS = 300;
const IN_BACKGROUND = /^started (?:background|subagent) /;
const REFUSAL = /^(?:Error: )?the user (?:rejected|chose to keep planning|dismissed the plan review)/i;
const FEEDBACK = /^[^;]*; their feedback: (.*)/s;

/** The events of a tool's result. `promptId` makes the id of what the person said on refusing the call. */
export function resultEvents(
  call: string | undefined,
  { content, isError }: Fields,
  promptId: (text: string) => string,
): SessionEvent[] {
  const text = extractProse(content);
  if (IN_BACKGROUND.test(text)) return [];
  if (!REFUSAL.test(text)) {
    return [{ type: 'result', call, ...(isError === true ? { text, outcome: 'failed' } : readOutput(text)) }];
  }
  const refusal: SessionEvent = { type: 'result', call, text: '', outcome: 'refused' };
  const feedback = FEEDBACK.exec(text)?.[1];
  return feedback ? [refusal, { type: 'prompt', id: promptId(feedback), text: feedback, isRefusal: true }] : [refusal];
}

function readOutput(text: string): Pick<ToolResult, 'text' | 'choices' | 'exitCode'> {
  const { answers, pending } = /^\{"(?:answers|pending)":/.test(text) ? asFields(parseFields(text)) : asFields({});
  if (answers || pending) {
    const choices = asArray(answers).map(asFields);
    return { text: '', choices: choices.map(({ id, selected, custom }) => [id, [...asArray(selected), custom]]) };
  }
  const end = text.slice(-MARKER_CHARACTERS);
  const marker = EXIT_CODE.exec(end);
  if (marker) return { text: text.slice(0, -marker[0].length), exitCode: Number(marker[1]) };
  return { text, exitCode: NO_EXIT_CODE.test(end) ? undefined : 0 };
}

const CLOSING_MESSAGE = 'Its closing message:';
const SENDER = /^(?:Background subagent \S+ reported|Agent \S+ sent a message):\s*/;

/** What a subagent wrote to its parent, if a user message holds that, without DSH's introduction. */
export function reportIn({ source, content }: Fields): string | undefined {
  const kind = asString(asFields(source).kind);
  if (kind === 'subagent-report' || kind === 'agent-message') return extractProse(content).replace(SENDER, '');
  const notice = kind === 'subagent-settled' ? extractProse(content) : '';
  const at = notice.indexOf(CLOSING_MESSAGE);
  return at < 0 ? undefined : notice.slice(at + CLOSING_MESSAGE.length);
}
