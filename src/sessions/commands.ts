import { posix } from 'node:path';
import type { MadeCommit } from '../sources/source.ts';

const MAKES_COMMIT = /\bgit\b[^\n|;&]{0,200}? (?:commit|cherry-pick|revert|rebase|merge)\b/;
const PRINTED = /^\[[^\]\n]{1,200} ([\da-f]{7,40})\] (.+)/gm;
// The first line of a message that is given with -m, or in a here-document.
const TYPED =
  /\bgit\b[^\n|;&]{0,200}? commit\b[^\n|;&]{0,200}?(?:<<-? ?['"]?\w+['"]?.*\n\s*(.+)| -[a-z]*m ?(?:'([^'\n]+)|"(?!\$\()((?:[^"\\\n]|\\.)+)))/g;

/** The commits that a shell command made, and the pull requests that it opened. */
export const commitsMadeBy = (command: string, output: string, hasFailed: boolean): MadeCommit[] => [
  ...findCommits(command, output, hasFailed),
  ...findPullRequests(command, output),
];

// As git printed them or, where it was told to be quiet, by their subjects.
function findCommits(command: string, output: string, hasFailed: boolean): MadeCommit[] {
  if (!MAKES_COMMIT.test(command)) return [];
  const printed = [...output.matchAll(PRINTED)].map(([, hash, subject = '']) => ({ hash, subject: subject.trim() }));
  if (printed.length > 0 || hasFailed || /nothing (?:added )?to commit|no changes added/.test(output)) return printed;
  return [...command.matchAll(TYPED)].map(([, inDocument, single, double]) => ({
    subject: (inDocument ?? single ?? double?.replace(/\\(["`$\\])/g, '$1') ?? '').trim(),
  }));
}

const OPENS_PULL_REQUEST =
  /\b(?:(?:gh|glab|tea)\b[^\n|;&]{0,200}? (?:pr|mr|pulls?) +(?:create|new)|hub pull-request)\b/;
const SHOWS_PULL_REQUEST = / (?:pr|mr) +(?:view|list|status)\b/;
const PULL_REQUEST_ADDRESS = /\bhttps?:\/\/([\w.:/-]{1,200}?)\/(?:-\/)?(?:pulls?|merge_requests)\/(\d+)[ \r]*$/gm;

// The program prints the new pull request's address. One that the command itself names, as in its text, is another.
function findPullRequests(command: string, output: string): MadeCommit[] {
  if (!OPENS_PULL_REQUEST.test(command) || onlyLooks(command)) return [];
  const printed = [...output.replace(/already exists:\s+\S+/g, '').matchAll(PULL_REQUEST_ADDRESS)]
    .filter(([address]) => !command.includes(address.trim()))
    .map(([, place, number]) => ({ subject: '', pullRequest: { number: Number(number), remote: `https://${place}` } }));
  const shownAt = command.search(SHOWS_PULL_REQUEST);
  if (shownAt < 0) return printed;
  return shownAt < command.search(OPENS_PULL_REQUEST) ? printed.slice(-1) : printed.slice(0, 1);
}

const CHANGES_FOLDER =
  /(?:(?:^|[\n;&(]) *(?:cd|pushd|Set-Location)|\bgit(?: -c \S+)* -C) +(?:"([^"\n]+)"|'([^'\n]+)'|([^\s;&|)]+))/g;

/** Where a command made its commit: in the last of `starts`, or where a `cd` or `git -C` led from there. */
export function placeOfCommit(command: string, ...starts: (string | undefined)[]): string | undefined {
  const making = MAKES_COMMIT.exec(command);
  const before = command.slice(0, making ? making.index + making[0].length : 0);
  const changes = [...before.matchAll(CHANGES_FOLDER)].map(([, double, single, bare]) => double ?? single ?? bare);
  const steps = [...starts, ...changes].flatMap(
    (step) => step?.replaceAll('\\', '/').replace(/^(?=[A-Za-z]:\/)/, '/') ?? [],
  );
  return steps.length > 0
    ? steps.reduce((place, step) => (step.startsWith('/') ? step : posix.join(place, step)))
    : undefined;
}

export const LOOKING_PROGRAMS = new Set(
  `cd pushd pwd ls dir tree find fd cat bat head tail less nl sed awk grep egrep rg ag wc sort uniq cut tr jq diff stat
  file du which type echo printf true test xargs basename dirname get-content get-childitem select-string`.split(/\s+/),
);
const LOOKING_GIT =
  /^git(?: +(?:-[Cc] +\S+|--no-pager))* +(?:diff|show|log|status|blame|grep|ls-files|ls-tree|rev-parse|rev-list|cat-file|merge-base|branch(?: +(?:-[arv]+|--show-current))* *$)/;
const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"|\\./gs;
const DISCARDED_OUTPUT = /\d?>&\d|[\d&]?> ?\/dev\/null/g;
const WRITES = />|\bsed +(?:-\w+ +)*-\w*i|\bfind .* -(?:delete|exec rm)|\bxargs +(?!grep|rg|wc|cat|-)/;
const LONGEST_LOOK = 2000;

/** Whether a shell command only looks at files or at git's history. Its output is then their text, and no failure. */
export function onlyLooks(command: string): boolean {
  if (command.length > LONGEST_LOOK) return false;
  const bare = command.replace(QUOTED, 'x').replace(DISCARDED_OUTPUT, '');
  if (WRITES.test(bare)) return false;
  return bare.split(/[;&|\n]+/).every((written) => {
    const part = written.trim();
    const [program = ''] = part.split(' ', 1);
    return !part || part.startsWith('#') || LOOKING_PROGRAMS.has(program.toLowerCase()) || LOOKING_GIT.test(part);
  });
}
