import { join } from 'node:path';
import type { Git, GitArguments, GitOptions } from '../../project/git.ts';
import { type Repository, readGitConfig, readGitFile } from '../../project/repository.ts';
import { shortHash } from '../../text/hash.ts';

export interface Commit {
  hash: string;
  /** When it was committed, in epoch milliseconds. */
  time: number;
  /** When it was first written. A rebase keeps this. */
  authorTime: number;
  isMerge: boolean;
  author: string;
  message: string;
  /** A merge has none. */
  files: string[];
  renames: [from: string, to: string][];
}

/** A commit that changes more, such as an import of another project, is found by the first of them only. */
const MOST_FILES = 5000;

const FORMAT = ['--format=%H %ct %at %P%n%an%n%B', '--encoding=UTF-8'];
const CHANGES = ['-r', '--root', '--name-status', '--ignore-submodules=none'];
// To see that a file was both moved and edited, git compares contents. `-l` bounds that work for each commit.
const DETAIL = { nothing: [...CHANGES, '-M', '-l200'], blobs: [...CHANGES, '-M100%'] };
/** What stands before each changed path. Git puts a line break before a commit's first. */
const STATUS = /^\n?([A-Z])\d*$/;

/** The hashes of the commits in a range. With `paths`, of those that changed one of these files. */
export async function listCommits(
  git: Git,
  range: string[],
  options: GitOptions & { paths?: string[] } = {},
): Promise<string[]> {
  const paths = (options.paths ?? []).map((path) => `:(literal)${path}`);
  return (await git.text(['rev-list', ...range, '--', ...paths], options)).split('\n').filter(Boolean);
}

/** These commits in their order, as many at a time as git has printed. */
export async function* readCommits(git: Git, hashes: string[], clone: Clone): AsyncGenerator<Commit[]> {
  if (!hashes.length) return;
  let commit: Commit | undefined;
  let hasChanges = false;
  /** How many of the next records are paths, and whether they are the two names of a renamed file. */
  let [paths, isRename] = [0, false];
  for await (const records of printCommits(git, hashes, clone)) {
    const finished: Commit[] = [];
    for (const record of records) {
      if (commit && paths > 0) {
        paths--;
        if (hasChanges) addPath(commit, record, isRename && paths === 0);
      } else if (STATUS.test(record)) {
        isRename = record.includes('R');
        paths = isRename ? 2 : 1;
      } else {
        if (commit) finished.push(commit);
        commit = parseCommit(record);
        // The oldest commit of a shallow clone seems to add every file.
        hasChanges = !clone.cutOff.includes(commit.hash);
      }
    }
    yield finished;
  }
  if (commit) yield [commit];
}

async function* printCommits(git: Git, hashes: string[], { lacks }: Clone): AsyncGenerator<string[]> {
  const input = `${hashes.join('\n')}\n`;
  if (lacks === 'trees') {
    const args: GitArguments = ['rev-list', `${FORMAT[0]}%x00`, ...FORMAT.slice(1), '--no-walk=unsorted', '--stdin'];
    for await (const records of git.records(args, '\0', { input }))
      yield records.map((text) => text.replace(/^\n?commit .*\n/, ''));
    return;
  }
  yield* git.records(['diff-tree', '--stdin', '--always', '-z', ...FORMAT, ...DETAIL[lacks]], '\0', { input });
}

function parseCommit(record: string): Commit {
  const [header = '', author = ''] = record.split('\n', 2);
  const [hash = '', committed, written, ...parents] = header.split(' ');
  const message = record.slice(header.length + author.length + 2);
  const toTime = (seconds = ''): number => Number.parseInt(seconds, 10) * 1000;
  const [time, authorTime] = [toTime(committed), toTime(written)];
  return { hash, time, authorTime, isMerge: parents.length > 1, author, message, files: [], renames: [] };
}

function addPath({ files, renames }: Commit, path: string, isNewName: boolean): void {
  if (files.length >= MOST_FILES) return;
  const oldName = isNewName && files.at(-1);
  if (oldName) renames.push([oldName, path]);
  files.push(path);
}

/** How much of its history a clone holds. Git is never asked for more, since it would have to fetch it. */
export interface Clone {
  /** What a partial clone may lack: the contents of files (`blobs`), or their names too (`trees`). */
  lacks: 'nothing' | 'blobs' | 'trees';
  /** The commits at which a shallow clone is cut off. */
  cutOff: string[];
  /** Differs whenever the same commit would be read differently. */
  stamp: string;
}

export function describeClone({ commonDir }: Repository): Clone {
  const config = readGitConfig(join(commonDir, 'config'));
  const isPartial = config.some(
    ({ key, value }) => key.includes('.partialclone') || (key.endsWith('.promisor') && /^true/i.test(value)),
  );
  const isTreeless = config.some(
    ({ key, value }) => key.endsWith('.partialclonefilter') && /tree:|object:/.test(value),
  );
  const lacks = isTreeless ? 'trees' : isPartial ? 'blobs' : 'nothing';
  const shallow = readGitFile(join(commonDir, 'shallow'));
  return { lacks, cutOff: shallow.split('\n').filter(Boolean), stamp: shortHash(lacks, shallow) };
}
