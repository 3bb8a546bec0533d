// A session that made no commit may still have left traces in a repository: its branch, and the files that it edited.
import { basename, join, posix } from 'node:path';
import { addToGroup } from '../contract/groups.ts';
import { DAY_MS } from '../contract/limits.ts';
import type { Git } from '../project/git.ts';
import { quietStat } from '../project/paths.ts';
import { type Repository, readGitFile } from '../project/repository.ts';
import { type Clues, isTelling, type Work } from './evidence.ts';
import { readReflogs } from './identity.ts';

/** No one kind of trace reaches this, since any of them can be chance. */
const ENOUGH = 3;
/** Most repositories have a branch by one of these names. */
export const TRUNK = /^(?:HEAD|main|master|trunk|dev|develop|development|staging|production|release|next|gh-pages)$/;
const COMMITTED_WITHIN_MS = DAY_MS;
/** A log and a file, or a commit, may differ this much on when one thing happened. */
const SLACK_MS = 5000;
const MOST_COMMITS = 2000;

/** What a repository shows of work that was done in it. */
export interface Traces {
  root: string;
  tree: Set<string>;
  /** The words of its refs, reflogs and merges, which name the branches that it has or had. */
  branches: Set<string>;
  /** When each file was committed. */
  commits: Map<string, number[]>;
}

/** A test, which starts no git, of whether a log names files or a branch that the repository has. */
export function makeTraceTest({ commonDir }: Repository, root: string): (clues: Clues) => boolean {
  const packed = readGitFile(join(commonDir, 'packed-refs'));
  const isBranch = (name: string): boolean =>
    !TRUNK.test(name) &&
    ['refs/heads', 'refs/remotes/origin'].some(
      (refs) => packed.includes(` ${refs}/${name}\n`) || quietStat(join(commonDir, refs, name)),
    );
  return ({ files, branches }) => {
    const telling = files.filter(isTelling);
    return branches.some(isBranch) || telling.filter((file) => quietStat(join(root, file))).length * 2 > telling.length;
  };
}

export async function readTraces(git: Git, repository: Repository, root: string, tree: Set<string>): Promise<Traces> {
  const refs = await git.text(['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes/origin']);
  const recent = ['rev-list', `--max-count=${MOST_COMMITS}`, '--ignore-missing', '--branches', 'HEAD'] as const;
  const merges = await git.text([...recent, '--merges', '--format=%s', '--']);
  const named = [
    ...refs.matchAll(/^refs\/(?:heads|remotes\/origin)\/(.+)/gm),
    ...merges.matchAll(/^Merge (?:branch '|pull request #\d+ from [^/\s]+\/)([^'\s]+)/gm),
    ...readReflogs(repository).matchAll(/\t(?:checkout: moving from|merge) ([^\s:]+)/g),
  ];
  const input = `${await git.text([...recent, '--'])}\n`;
  const changes = await git.text(['diff-tree', '--stdin', '--root', '-r', '-z', '--name-only', '--format=/%at'], {
    input,
  });
  const commits = new Map<string, number[]>();
  let time = 0;
  for (const field of changes.split('\0').map((each) => each.trim())) {
    if (field.startsWith('/')) time = Number(field.slice(1)) * 1000;
    else addToGroup(commits, field, time);
  }
  return { root, tree, branches: new Set(named.map(([, name = '']) => name)), commits };
}

/** Whether the sessions of the folder `top`, taken together, did their work in this repository. */
export function showsRepository(traces: Traces, top: string, sessions: { work: Work; fromRoot: string }[]): boolean {
  const { root, tree, branches, commits } = traces;
  const edits = sessions.flatMap(({ work, fromRoot }) =>
    work.files.map((file) => ({ file: posix.join(fromRoot, file), work })),
  );
  const known = edits.filter(({ file }) => tree.has(file) || commits.has(file));
  if (known.length * 2 <= edits.length) return false;

  const telling = known.filter(({ file }) => isTelling(file));
  const isDuring = ({ started = 0, ended = 0 }: Work, time: number, after = 0): boolean =>
    time >= started - SLACK_MS && time <= ended + after + SLACK_MS;
  // A move keeps the time at which a file was last written.
  const isUntouched = telling.some(({ file, work }) =>
    isDuring(work, quietStat(join(root, file))?.mtimeMs ?? -Infinity),
  );
  const wasCommitted = telling.some(({ file, work }) =>
    commits.get(file)?.some((time) => isDuring(work, time, COMMITTED_WITHIN_MS)),
  );
  const ownBranches = known
    .flatMap(({ work }) => work.branches)
    .filter((name) => branches.has(name) && !TRUNK.test(name));
  const points = [
    Math.min(new Set(telling.map(({ file }) => file)).size, 2),
    Number(isUntouched) + Number(wasCommitted),
    // A name of one word, such as `fix`, is as likely in another repository.
    ownBranches.some((name) => /[-_/\d]/.test(name)) ? 2 : Math.min(ownBranches.length, 1),
  ];
  // A folder that was moved keeps its name, and a worktree is often named after its repository.
  const isNamesake = top
    .split(/[/\\]/)
    .slice(-2)
    .some((name) => `${name}-`.startsWith(`${basename(root)}-`));
  const hasMoreThanNames = isUntouched || wasCommitted || ownBranches.length > 0;
  return hasMoreThanNames && points.reduce((sum, each) => sum + each, Number(isNamesake)) >= ENOUGH;
}
