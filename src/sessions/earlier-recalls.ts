// A recall leaves commands and a report in the session that asked for it. They must not come back as memory.
import { PRODUCT_MARK, REPORT_CLOSING, REPORT_OPENING, RULE_OPENING } from '../contract/marks.ts';
import { type Fields, parseFields } from '../readers/jsonl/fields.ts';
import type { Recall } from '../sources/source.ts';
import { oneLine } from '../text/display.ts';
import { shortHash } from '../text/hash.ts';
import { withoutPrivateText } from '../text/private.ts';

const SUBCOMMANDS =
  'search|explore|validate|select|get|list|tags|digest|stats|brief|doctor|index|mcp|sessions|show|nudge|habits|propose|cue|view|export';
// The script under any folder, or the bin at the start of a command; then options, then a subcommand.
const RECALL_CALL = new RegExp(
  String.raw`(?:\brecall\.mjs["']?|(?:^|[;&|(]|\bnpx(?: +-\S+){0,3})[ \t]{0,8}(?:[\w./~-]{0,200}/)?recall)` +
    String.raw`(?: +--[\w-]+(?:[ =](?:"[^"\n]{0,400}"|'[^'\n]{0,400}'|[^\s"'-]\S{0,400}))?){0,6} +(?:${SUBCOMMANDS})(?![\w-])`,
  'm',
);

/** Whether a shell command runs this product's `recall`. */
export const isRecallCommand = (command: string): boolean => command.includes('recall') && RECALL_CALL.test(command);

// The script after `node`, or the bin at the start of a command and before a flag or a quoted text.
const REMEMBER_CALL =
  /\bnode(?:\.exe)?["']? +(?:["'][^"'\n]{0,400}|\S{0,400})\bremember\.mjs\b|(?:^|[;&|(])[ \t]{0,8}remember +(?:["']|--\w)/m;

/** Whether a shell command runs `remember`. It holds a copy of a note, which may be private, or later be forgotten. */
export const isRememberCommand = (command: string): boolean =>
  command.includes('remember') && REMEMBER_CALL.test(command);

// Agents log what a hook said as a part of a prompt or of a tool's result, some in an element of their own. The brief
// is a paragraph, and every other text is a line.
const HOOK_MARK = `${PRODUCT_MARK} (?!REPORT)[A-Z]{2,20}:`;
const HOOK_TEXT = new RegExp(
  String.raw`<([\w:-]{1,40})>\s{0,4}${HOOK_MARK}[^<]*</\1>|${PRODUCT_MARK} BRIEF:(?:.|\n(?!\n))*|${HOOK_MARK}.*`,
  'g',
);

/** A text without what this product's hooks added to it. */
export const withoutHookText = (text: string): string =>
  text.includes(PRODUCT_MARK) ? text.replace(HOOK_TEXT, '') : text;

/** A message that relays a report keeps the words before it or, if there are none, those after it. */
export function withoutReport(text: string): string {
  const start = text.indexOf(REPORT_OPENING);
  if (start < 0) return text;
  const before = text.slice(0, start).replace(/(?:^|\n)[`~]{3,9}\w{0,20}\s{0,9}$/, '');
  const end = text.lastIndexOf(REPORT_CLOSING);
  return before.trim() || end < start ? before : text.slice(end + REPORT_CLOSING.length);
}

const NAMES_WORKER = /\brecall[ _-]worker\b/i;
const OPENING_CHARACTERS = 200;

/** Whether the arguments of a call that starts a subagent name the recall worker: as its type, label or role. */
export const isRecallWorker = (input: Fields): boolean =>
  Object.values(input).some(
    (value) => typeof value === 'string' && NAMES_WORKER.test(value.slice(0, OPENING_CHARACTERS)),
  );

/** Whether a subagent's last message is a recall worker's. It shows even where the call that began it is not known. */
export const isRecallOutcome = (text: string): boolean =>
  text.includes(REPORT_OPENING) || /^\W*Recall failed/.test(text);

const REPORT_HEAD = /^ (found|empty|failed), coverage \w+\s+Objective: (.*)/;
const REPORTED_ID = /^## \d\. (.{1,300}?) \(\w+;/gm;
const GIVEN_RULE = new RegExp(String.raw`${RULE_OPENING} \(from [^)]{1,60}\) (.*?)(?:</[\w:-]{1,40}>)?$`, 'gm');
/** A hook cuts a long rule, but later than this. */
const KEYED_CHARACTERS = 500;
const DEEPEST_FIELD = 8;

/** What a rule's text shares with the line in which a hook gave it. */
export const keyOfRule = (text: string): string => shortHash(oneLine(text).slice(0, KEYED_CHARACTERS));

/** The reports and rules in any part of a log. Agents keep them in fields of every name, some as JSON inside a string. */
export function findRecalls(value: unknown, depth = 0): Recall[] {
  if (typeof value === 'object' && value && depth < DEEPEST_FIELD)
    return Object.values(value).flatMap((field) => findRecalls(field, depth + 1));
  if (typeof value !== 'string' || !value.includes(PRODUCT_MARK)) return [];
  const fields = parseFields(value);
  if (fields) return findRecalls(fields, depth + 1);
  const [outside = '', ...reports] = value.split(REPORT_OPENING);
  const rules = [...outside.matchAll(GIVEN_RULE)].map(([, text = '']) => ({ ruleKey: keyOfRule(text) }));
  return [...rules, ...reports.flatMap(readReport)];
}

function readReport(report: string): Recall[] {
  const [, status, objective = ''] = REPORT_HEAD.exec(report) ?? [];
  const ids = [...report.matchAll(REPORTED_ID)].map(([, id = '']) => id);
  return status ? [{ objective: withoutPrivateText(objective, { isTyped: true }), status, ids }] : [];
}
