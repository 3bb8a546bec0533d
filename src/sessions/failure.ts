import { stripVTControlCharacters } from 'node:util';
import { LIMITS } from '../contract/limits.ts';
import type { Span } from '../text/fill.ts';
import { LOOKING_PROGRAMS } from './commands.ts';

// The ways in which compilers, test runners, linters and runtimes start a line that reports a failure.
const FAILURE_LINES = [
  /(?:--- )?FAIL(?:ED|URE|URES)?\b/,
  /not ok \d/,
  /[✗✘✕✖×] /,
  /(?:panic|[Ff]atal(?: error)?|FATAL|[Ee]rror(?:\[\w+\]| [A-Z]+\d+)?|ERROR|Caused by):/,
  /\[?ERROR\]? /,
  /npm (?:ERR!|error) /,
  /(?:time=\S{1,40} )?level=(?:error|fatal)\b/,
  /Traceback \(most recent call last\)|Exception in thread |Unhandled exception|Segmentation fault/,
  /[\w.$]{0,80}[a-z](?:Error|Exception)(?: \[\w+\])?: /,
  /thread '.{0,200} panicked at /,
  /make(?:\[\d+\])?: \*\*\* /,
  /CONFLICT \(|! \[(?:remote )?rejected\]/,
  /\S{1,300}\.\w{1,8}(?::\d+:\d+:|\(\d+,\d+\):|:\d+(?::\d+)?:? (?:- )?(?:fatal )?error\b)(?! (?:warning|note|info)\b)/,
];
// What a shell or a program such as `cat` says when it cannot do as it was told.
const COMPLAINT =
  /(?:[\w./-]{1,60}:(?:\d+:)? .{0,400}(?:[Nn]o such file|not found|no matches found|[Pp]ermission denied|syntax error|parse error)|fatal: )/;
// A task runner or a container puts its own name before each line.
const LINE_START = String.raw`^[ \t]{0,16}(?:\[[\w:. -]{1,40}\] +)?`;
const ANY_FAILURE = new RegExp(
  `${LINE_START}(?:${[...FAILURE_LINES, COMPLAINT].map(({ source }) => source).join('|')}).*`,
  'gm',
);
const OWN_FAILURE = new RegExp(`^(?:${COMPLAINT.source}|(?:${[...LOOKING_PROGRAMS].join('|')}): ).*`, 'm');

/** The characters kept around the failing lines, since the cause often stands just before or after them. */
const BEFORE = 200;
const AFTER = 600;

export interface Output {
  text: string;
  hasFailed: boolean;
  /** The command only prints files, and those may hold any words. */
  onlyLooks: boolean;
}

/** One command gives at most this many errors: the first ones, and the last, which a traceback ends with. */
export const MOST_FAILURES = 3;

/** Whether a prompt holds pasted output of a failure, which may start in the middle of a line. */
export const holdsFailure = (prompt: string): boolean =>
  prompt.search(ANY_FAILURE) >= 0 || /(?:error|exception|fatal|panic): /i.test(prompt);

/** The spans of a command's output that hold its failures, without those that the `known` spans hold already. */
export function extractFailures({ text, hasFailed, onlyLooks }: Output, known: string[] = []): string[] {
  if (onlyLooks && !hasFailed) return [];
  const output = text.includes('\x1b') ? stripVTControlCharacters(text) : text;
  const isNew = (line: string): boolean => !known.some((span) => span.includes(line.trim().slice(0, BEFORE)));
  if (onlyLooks) {
    const complaint = OWN_FAILURE.exec(output)?.[0].slice(0, LIMITS.errorCharacters);
    return complaint && isNew(complaint) ? [complaint] : [];
  }
  const lines = [...output.matchAll(ANY_FAILURE)]
    .filter(([line]) => isNew(line))
    .map(({ 0: line, index }): Span => ({ start: index, end: index + line.length }));
  const last = lines.at(-1);
  if (!last) return hasFailed && !known.length ? [output.slice(endingFrom(output))] : [];
  if (hasFailed && output.length <= LIMITS.errorCharacters) return [output];

  const spans: Span[] = [];
  for (let earliest = 0; earliest <= last.start && spans.length < MOST_FAILURES; ) {
    // The last span is placed so that it reaches the last failing line.
    const reach =
      spans.length === MOST_FAILURES - 1 ? Math.min(last.start, last.end + AFTER - LIMITS.errorCharacters + BEFORE) : 0;
    const first = lines.find(({ start }) => start >= Math.max(earliest, reach)) ?? last;
    const span = spanFrom(output, first, earliest, lines, hasFailed);
    spans.push(span);
    earliest = span.end;
  }
  return spans.map(({ start, end }) => output.slice(start, end));
}

// Whole lines from just before a failing line. A command that succeeded gives little after its last failing line.
function spanFrom(output: string, first: Span, earliest: number, lines: Span[], hasFailed: boolean): Span {
  const start = Math.min(first.start, lineStartFrom(output, Math.max(earliest, first.start - BEFORE)));
  const furthest = Math.min(start + LIMITS.errorCharacters, output.length);
  const last = lines.findLast((line) => line.start < furthest) ?? first;
  const end = hasFailed ? furthest : Math.min(furthest, last.end + AFTER);
  const lastLineEnd = output.lastIndexOf('\n', end - 1);
  return { start, end: end === output.length || lastLineEnd <= first.start ? end : lastLineEnd };
}

const endingFrom = (output: string): number => lineStartFrom(output, output.length - LIMITS.errorCharacters);

// The start of the first line at or after an offset, or the offset itself if no line starts there.
function lineStartFrom(text: string, offset: number): number {
  if (offset <= 0) return 0;
  const start = text.indexOf('\n', offset - 1) + 1;
  return start > 0 && start < text.length ? start : offset;
}
