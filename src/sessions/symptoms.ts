// What stays the same between two runs of a failure.
import { stripVTControlCharacters } from 'node:util';
import { shortHash } from '../text/hash.ts';
import { sliceWhole } from '../text/snippet.ts';
import { isStopWord } from '../text/stop-words.ts';

/** A line of output that says what went wrong. */
export interface Symptom {
  line: string;
  /** The same for every run of the failure, whatever its paths, numbers, hashes and times. */
  signature: string;
}

// A plain `no` or `not` counts only after a colon, as in a program's complaint. Reports of a state have them too.
const TROUBLE =
  /error|exception|fail|fatal|panic|\bERR\b|: .*(?:\bnot?|n't)\b|\b(?:not found|cannot|can't|could not|couldn't|unable|invalid|unknown|undefined|unexpected|unsupported|unresolved|missing|denied|refused|rejected|forbidden|unauthorized|expired|exceeded|already|timed out|out of|killed|aborted|fault)\b/i;
// What passed, a remark on the side, a frame of a stack, and quoted source code.
const NO_FAILURE =
  /^(?:[\d/:.TZ -]*(?:ok|pass(?:ed)?|warn(?:ing)?|info|debug|hint|note)\b|[✓✔?]|at |File "|=== RUN|--- PASS|(?:raise|throw|return) |[^:]*\w\(["'])|\bwarning: |\{$/i;
// A task runner's name before a line, or a remark such as `[Errno 2]` or `(os error 2)`.
const BRACKETED = /(?<=^|\s)[[(][^\])]{1,40}[\])](?=\s|$)/g;
// A log's heading before `TypeError: …`, or what a person typed before pasting it.
const BEFORE_REPORT = /^.*?\s(?=\w*(?:error|exception|fatal|panic): )/i;
// A path, an address, a masked secret, or anything with a digit but an error's code, such as `TS2304` or `E0432`.
const VARYING = /[/\\]|\[redacted\]|^(?!\W*(?:error\[)?[A-Z]{1,4}\d{3,5}\W*$).*\d/;
// The name of a file or of a host, which tells as little of the kind of failure as a whole path or address does.
const PLACE_NAME = /\.[a-z]{1,5}$/;
const WORD = /[\p{L}\d_][\p{L}\d_.'-]*[\p{L}\d_]/gu;
/** These frame any failure, and tell none from another. */
const FRAME = new Set(
  'error errors err fail failed failure fatal exit exited code status process task test tests line no file directory'.split(
    ' ',
  ),
);
/** A signature takes in clauses until it has so many words. It needs two, or one as long as a name. */
const ENOUGH_WORDS = 3;
const SHORTEST_NAME = 10;
/** Of a longer line only the end is read. */
const LONGEST_LINE = 600;

/** The symptoms in an output, in order, each once. */
export function findSymptoms(output: string): Symptom[] {
  const symptoms = new Map<string, Symptom>();
  for (const whole of stripVTControlCharacters(output).split(/[\r\n]+/)) {
    const line = whole.slice(-LONGEST_LINE).trim();
    const bare = line.replace(BRACKETED, '').trim();
    const cause = TROUBLE.test(line) && !NO_FAILURE.test(bare) ? wordsOfCause(bare) : [];
    if (cause.length < 2 && cause.join('').length < SHORTEST_NAME) continue;
    // Shells say the same in another order: `go: command not found`, and `command not found: go`.
    const signature = shortHash(...cause.sort());
    if (!symptoms.has(signature)) symptoms.set(signature, { line, signature });
  }
  return [...symptoms.values()];
}

// Each layer of a program puts its own words and a colon before an error, so the cause stands last.
function wordsOfCause(line: string): string[] {
  const words: string[] = [];
  for (const clause of line.replace(BEFORE_REPORT, '').split(/:\s/).reverse()) {
    if (words.length >= ENOUGH_WORDS) break;
    words.push(...lastingWords(clause).filter((word) => !FRAME.has(word) && !PLACE_NAME.test(word)));
  }
  return words;
}

/** The words of a text that another run would print too, without stop words. */
export const lastingWords = (text: string): string[] =>
  text
    .split(/\s+/)
    .flatMap((token) => (VARYING.test(token) ? [] : (token.toLowerCase().match(WORD) ?? [])))
    .filter((word) => !isStopWord(word));

/** A symptom's line in at most so many characters. It keeps the end, where the cause stands. */
export const endOf = ({ line }: Symptom, size: number): string =>
  line.length > size ? `…${sliceWhole(line, line.length - size + 1, line.length)}` : line;

const FOLDERS = /\S*[/\\](?=\S)/g;
const MOST_WORDS = 40;

/** A query for what others may have written about an output: the words of its symptoms, or else of its end. */
export function queryFor(output: string): string {
  const ending = stripVTControlCharacters(output).trim().slice(-LONGEST_LINE);
  const lines = findSymptoms(output).map(({ line }) => line);
  // People name a file, as in `index.lock`, and leave out its folders.
  const words = (lines.length ? lines : [ending]).flatMap((line) => lastingWords(line.replace(FOLDERS, '')));
  // An output opens with the first thing that went wrong, and a traceback ends with it.
  const distinct = [...new Set(words)];
  return distinct.filter((_, at) => at < MOST_WORDS / 2 || at >= distinct.length - MOST_WORDS / 2).join(' ') || ending;
}

// A test's verdict, or its comparison of two values.
const OF_A_TEST =
  /^(?:\[.*?\] +)?(?:(?:--- )?FAIL|not ok|[✗✘✕✖×●] )|assert|\b(?:expect(?:ed|s)?|want(?:ed)?|got|should)\b/i;
// A compiler's, a linter's or a merge's remark on a place in the code.
const OF_A_PLACE = /\.\w{1,8}(?::\d+:\d+|\(\d+,\d+\)|:\d+: error)|^error\[|conflict|^\d+:\d+ /;

export const isOfTest = ({ line }: Symptom): boolean => OF_A_TEST.test(line);
export const isOfPlace = ({ line }: Symptom): boolean => OF_A_PLACE.test(line);
