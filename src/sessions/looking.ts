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
