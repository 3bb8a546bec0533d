// The parts of a message and the report of a shell command, which Qwen Code writes as Gemini CLI does.
import { elementText, withoutElement } from '../../readers/jsonl/elements.ts';
import { asArray, asFields, asString } from '../../readers/jsonl/fields.ts';
import type { ToolResult } from '../../sessions/events.ts';

const LABELLED_LINE = /^(Error|Exit Code|Signal|Background PIDs|Process Group PGID): (.*)/;
const OUTPUT_LABEL = /(?:^|\nDirectory: .*\n)(?:Output|Stdout): /;
// A report ends with this line. What follows it was added by a hook.
const LAST_LINE = /^Process Group PGID: .*|^Exit Code: .*(?:\nSignal: .*)?(?=\n\n)/gm;
const PART_KINDS = ['text', 'thought', 'functionCall', 'functionResponse', 'inlineData', 'fileData'];
const WRAPPER = /^<untrusted_context>\n(.*)\n<\/untrusted_context>$/s;

/**
 * The texts in a message's content, which is a string, a part or a list of parts. The model's thoughts are left out.
 */
export const textsOfParts = (content: unknown): string[] =>
  (Array.isArray(content) ? content : [content]).flatMap((part) => {
    const { text = part, thought } = asFields(part);
    return thought ? [] : (asString(text) ?? []);
  });

/** Whether a message's content is empty, or has a part of a known kind. */
export function isKnownContent(content: unknown): boolean {
  const parts = [content].flat();
  const isKnown = (part: unknown): boolean =>
    typeof part === 'string' || PART_KINDS.some((kind) => kind in asFields(part));
  return parts.length === 0 || parts.some(isKnown);
}

/** What a tool gave to the model, from the parts of its result. */
export function responseText(parts: unknown): string {
  const responses = asArray(parts).map((part) => asFields(asFields(asFields(part).functionResponse).response));
  const text = responses.flatMap(({ output, error }) => asString(output) ?? asString(error) ?? []).join('\n');
  const own = withoutElement(text, 'hook_context').trimEnd();
  return WRAPPER.exec(own)?.[1] ?? own;
}

/** A command's output and exit code, without the labelled lines around them. A report with no exit code means 0. */
export function readShellReport(report: string): Pick<ToolResult, 'text' | 'exitCode'> {
  const label = OUTPUT_LABEL.exec(report);
  if (!label) return { text: report };
  // Only Qwen Code's report, which starts with the command, always has that line.
  const last = label.index > 0 ? [...report.matchAll(LAST_LINE)].at(-1) : undefined;
  const lines = report.slice(label.index + label[0].length, last && last.index + last[0].length).split('\n');
  const values = new Map<string, string>();
  while (lines.length > 1) {
    const [, name, value = ''] = LABELLED_LINE.exec(lines.at(-1) ?? '') ?? [];
    // Programs print lines that begin with `Error:` too.
    if (!name || values.has(name) || (name === 'Error' && value !== '(none)')) break;
    values.set(name, value);
    lines.pop();
  }
  const code = values.get('Exit Code') ?? (values.has('Signal') ? '' : '0');
  const text = lines.join('\n');
  return { text: text === '(empty)' ? '' : text, exitCode: /^-?\d+$/.test(code) ? Number(code) : undefined };
}

/** The summary in the message that a compaction wrote, without what the model is told around it. */
export const snapshotText = (text: string): string | undefined => elementText(text, 'state_snapshot');
