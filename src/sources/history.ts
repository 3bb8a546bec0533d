import { REMINDER_OPENING, REPORT_CLOSING, REPORT_OPENING } from '../contract/report-marks.ts';
import type { Entry } from '../readers/source.ts';

/** What a history reader knows of one message. */
export type Message = Pick<Entry, 'id' | 'session' | 'time' | 'line' | 'position' | 'directory'>;

export type TurnType = 'user' | 'assistant' | 'command';

const SUBCOMMANDS = 'search|explore|validate|select|get|list|tags|digest|stats|brief|nudge|doctor|index|mcp';
// The script under any folder, or the bin at the start of a command; then options, then a subcommand.
const RECALL_CALL = new RegExp(
  String.raw`(?:\brecall\.mjs["']?|(?:^|[;&|(]|\bnpx(?: +-\S+){0,3})[ \t]{0,8}(?:[\w./~-]{0,200}/)?recall)` +
    String.raw`(?: +--[\w-]+(?:[ =](?:"[^"\n]{0,400}"|'[^'\n]{0,400}'|[^\s"'-]\S{0,400}))?){0,6} +(?:${SUBCOMMANDS})(?![\w-])`,
  'm',
);

/** Whether a shell command runs this product's `recall`. */
export const isRecallCommand = (command: string): boolean => command.includes('recall') && RECALL_CALL.test(command);

// Some hosts log the prompt hook's reminder as a part of the prompt, in an element of their own.
const REMINDER = new RegExp(
  String.raw`(?:<[\w-]{1,40}>\s{0,4})?${REMINDER_OPENING}[^\n<]*(?:\s{0,4}</[\w-]{1,40}>)?`,
  'g',
);
const withoutReminder = (text: string): string => (text.includes(REMINDER_OPENING) ? text.replace(REMINDER, '') : text);

// A message that relays a report keeps the words before it or, if there are none, those after it.
function withoutReport(text: string): string {
  const start = text.indexOf(REPORT_OPENING);
  if (start < 0) return text;
  const before = text.slice(0, start).replace(/(?:^|\n)[`~]{3,9}\w{0,20}\s{0,9}$/, '');
  const end = text.lastIndexOf(REPORT_CLOSING);
  return before.trim() || end < start ? before : text.slice(end + REPORT_CLOSING.length);
}

/** The turn for what was said or run, or nothing if it is blank or belongs to an earlier recall. */
export function turnOf(type: TurnType, text: string, message: Message): Entry | undefined {
  if (type === 'command' && isRecallCommand(text)) return undefined;
  const content = withoutReport(withoutReminder(text)).trim();
  return content ? { kind: 'turn', type, scope: 'session', content, ...message } : undefined;
}

/** The digest for a compaction summary, or nothing if it is blank. */
export function summaryOf(text: string, message: Message): Entry | undefined {
  const content = withoutReport(text).trim();
  return content ? { kind: 'digest', type: 'summary', scope: 'session', content, ...message } : undefined;
}
