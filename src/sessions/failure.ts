import { stripVTControlCharacters } from 'node:util';
import { LIMITS } from '../contract/limits.ts';

// The ways in which compilers, test runners, linters and runtimes start a line that reports a failure.
const FAILURE_LINES = [
  /(?:--- )?FAIL(?:ED|URE|URES)?\b/,
  /not ok \d/,
  /[✗✘✕✖×] /,
  /(?:panic|[Ff]atal(?: error)?|FATAL|[Ee]rror(?:\[\w+\]| [A-Z]+\d+)?|ERROR|Caused by):/,
  /\[?ERROR\]? /,
  /npm (?:ERR!|error) /,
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
const OWN_FAILURE = new RegExp(`^${COMPLAINT.source}.*`, 'm');

/** The characters kept around the failing lines, since the cause often stands just before or after them. */
const BEFORE = 200;
const AFTER = 600;

export interface Output {
  text: string;
  hasFailed: boolean;
  /** The command only prints files, and those may hold any words. */
  onlyLooks: boolean;
}

/** The one span of a command's output that holds its failure, or nothing if it reports none. */
export function extractFailure({ text, hasFailed, onlyLooks }: Output): string | undefined {
  if (onlyLooks) return hasFailed ? OWN_FAILURE.exec(text)?.[0].slice(0, LIMITS.errorCharacters) : undefined;
  const output = text.includes('\x1b') ? stripVTControlCharacters(text) : text;
  if (hasFailed && output.length <= LIMITS.errorCharacters) return output;
  ANY_FAILURE.lastIndex = 0;
  const first = ANY_FAILURE.exec(output);
  if (!first)
    return hasFailed ? output.slice(lineStartFrom(output, output.length - LIMITS.errorCharacters)) : undefined;
  const start = Math.min(first.index, lineStartFrom(output, first.index - BEFORE));
  const furthest = start + LIMITS.errorCharacters;
  let end = ANY_FAILURE.lastIndex;
  for (let next = ANY_FAILURE.exec(output); next && next.index < furthest; next = ANY_FAILURE.exec(output)) {
    end = ANY_FAILURE.lastIndex;
  }
  const span = output.slice(start, hasFailed ? furthest : Math.min(furthest, end + AFTER));
  const lastLineEnd = span.lastIndexOf('\n');
  const isWhole = start + span.length === output.length || start + lastLineEnd <= first.index;
  return isWhole ? span : span.slice(0, lastLineEnd);
}

// The start of the first line at or after an offset, or the offset itself if no line starts there.
function lineStartFrom(text: string, offset: number): number {
  if (offset <= 0) return 0;
  const start = text.indexOf('\n', offset - 1) + 1;
  return start > 0 && start < text.length ? start : offset;
}
