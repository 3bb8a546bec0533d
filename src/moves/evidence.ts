// Reads what one stray shows, and weighs it against one repository.
import { posix } from 'node:path';
import { isBug } from '../contract/errors.ts';
import { groupBy } from '../contract/groups.ts';
import { isSameRemote } from '../project/remotes.ts';
import { withFile } from '../readers/files.ts';
import { chooseChunker } from '../readers/jsonl/lines.ts';
import { INNER_WORKTREE } from '../sessions/session.ts';
import type { RepositorySigns, Stray } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import { type Identity, type OwnCommit, SHORTEST_HASH } from './identity.ts';

/** A commit as git printed it. */
interface PrintedCommit {
  hash: string;
  subjectHash: string;
  /** The way from the session's directory to where the command ran. */
  way: string;
}

/** What a stray's log tells of the repository in which it ran. It is cached, so it holds no stored text. */
export interface Work {
  /** The time of the first turn. */
  started: number | undefined;
  ended: number | undefined;
  branches: string[];
  commits: PrintedCommit[];
  /** The files that it edited, from the session's directory. */
  files: string[];
}

const PRINTED_HASH = / ([\da-f]{7,40})\] /g;
const LOGGED_BRANCH = /"gitBranch": ?"([^"]{1,200})"/g;
const LONGEST_MATCH = 43;
const MOST_FILES = 50;

/** What may tie a session to a repository. */
export interface Clues {
  /** All that may be the hash of a commit that it made. */
  hashes: string[];
  /** Some of the files under its directory that it names. */
  files: string[];
  branches: string[];
}

/** A log is searched as bytes, far faster than it is parsed. */
export async function findClues(stray: Stray): Promise<Clues> {
  const { path, canResume } = stray.unit;
  if (!canResume) {
    const { commits, files, branches } = await readWork(stray);
    return { hashes: commits.map(({ hash }) => hash), files, branches };
  }
  const chunker = await chooseChunker(path);
  const directory = Buffer.from(JSON.stringify(stray.directory).slice(0, -1)).toString('latin1');
  const namedFile = new RegExp(`${directory.replace(/\W/g, '\\$&')}[/\\\\]+([^"]{1,200}\\.\\w+)"`, 'g');
  const [hashes, files, branches] = [new Set<string>(), new Set<string>(), new Set<string>()];
  try {
    withFile(path, (file, { size }) => {
      let text = '';
      for (const { bytes } of chunker(file, 0, size)) {
        text = text.slice(-LONGEST_MATCH) + bytes.toString('latin1');
        for (const [, hash = ''] of text.matchAll(PRINTED_HASH)) hashes.add(hash);
        for (const [, branch = ''] of text.matchAll(LOGGED_BRANCH)) branches.add(branch);
        for (const [, name = ''] of files.size < MOST_FILES ? text.matchAll(namedFile) : [])
          files.add(Buffer.from(name, 'latin1').toString().replaceAll('\\\\', '/'));
      }
    });
  } catch (error) {
    // A log that cannot be read shows nothing, and may well be another project's.
    if (isBug(error)) throw error;
  }
  return { hashes: [...hashes], files: [...files].slice(0, MOST_FILES), branches: [...branches] };
}

/** Reads a session for the commits that its own commands made and the files that it edited. */
export async function readWork({ unit, directory }: Stray, mostTurns = Number.POSITIVE_INFINITY): Promise<Work> {
  const work: Work = { started: undefined, ended: undefined, branches: [], commits: [], files: [] };
  const start = posix.join('/', directory.replaceAll('\\', '/'));
  let turns = 0;
  try {
    for await (const { entries, provisional = [] } of unit.read()) {
      for (const { time, branch, madeCommits = [], files = [] } of [...entries, ...provisional]) {
        work.started ??= time;
        work.ended = time ?? work.ended;
        if (branch && !work.branches.includes(branch)) work.branches.push(branch);
        work.files = [...new Set([...work.files, ...files])].slice(0, MOST_FILES);
        for (const { hash, subject, directory: place = '.' } of madeCommits) {
          const way = posix.relative(start, posix.resolve(start, place));
          if (hash) work.commits.push({ hash, subjectHash: shortHash(subject), way });
        }
      }
      turns += entries.length;
      if (turns >= mostTurns) break;
    }
  } catch (error) {
    // What was read up to the fault still counts.
    if (isBug(error)) throw error;
  }
  return work;
}

export type Verdict =
  /** It names this repository, or made one of its commits. */
  | 'ours'
  /** It began at one of this repository's commits, as a session in a fork may too. */
  | 'started here'
  /** It edited this repository's files, or like-named ones. That alone is no evidence. */
  | 'familiar'
  | 'silent'
  /** Its work is not known here, as that of an abandoned branch is not. */
  | 'doubtful'
  /** It names another repository, or committed files that have no place in this one. */
  | 'foreign';

/** A header's commit has no subject to confirm it, so a shorter hash could match by chance. */
const SHORTEST_LONE_HASH = 12;
/** Fewer files may all be new ones, or have names that every project uses. */
export const FEWEST_TELLING_FILES = 3;

export class Evidence {
  private readonly identity: Identity;
  private readonly commits: Map<string, OwnCommit[]>;

  constructor(identity: Identity, commits: OwnCommit[]) {
    this.identity = identity;
    this.commits = groupBy(commits, ({ hash }) => hash.slice(0, SHORTEST_HASH));
  }

  /** Whether a session is worth reading whole: its header fits, or its log holds the hash of one of these commits. */
  mayBeOurs(signs: RepositorySigns, hashes: string[]): boolean {
    return this.isNamed(signs) || this.startedHere(signs) || hashes.some((hash) => this.find(hash));
  }

  /** `tree` lists the repository's files and folders, and `fromRoot` leads to the session's directory. */
  verdictOn(signs: RepositorySigns, { commits, files }: Work, tree: Set<string>, fromRoot: string): Verdict {
    if (this.isNamed(signs)) return 'ours';
    const made = commits
      .filter(({ way }) => staysInRepository(way, tree))
      .flatMap(({ hash, subjectHash }) => (this.find(hash)?.subjectHash === subjectHash && this.find(hash)) || []);
    // Under another remote, only a commit made in this very clone shows a renamed repository and not a fork.
    if (signs.remote && this.identity.remotes.length > 0)
      return made.some(({ isMadeHere }) => isMadeHere) ? 'ours' : 'foreign';
    if (made.length > 0) return 'ours';
    if (this.startedHere(signs)) return 'started here';
    const known = countKnown(files, tree, fromRoot);
    if (known * 2 > files.length) return known >= FEWEST_TELLING_FILES ? 'familiar' : 'silent';
    const hasPlace = (file: string): boolean => tree.has(`${posix.dirname(posix.join(fromRoot, file))}/`);
    if (commits.length > 0 && files.length > 0 && known === 0 && !files.some(hasPlace)) return 'foreign';
    const hasSigns = signs.remote || signs.commit || signs.projectId || commits.length > 0;
    return hasSigns || files.length >= FEWEST_TELLING_FILES ? 'doubtful' : 'silent';
  }

  hasCommit(hash: string): boolean {
    return this.find(hash) !== undefined;
  }

  private isNamed({ remote, projectId = '' }: RepositorySigns): boolean {
    const { remotes, projectIds } = this.identity;
    return projectIds.includes(projectId) || (!!remote && remotes.some((own) => isSameRemote(own, remote)));
  }

  private startedHere({ remote, commit = '', projectId = '' }: RepositorySigns): boolean {
    const hash = this.identity.sharedIds.includes(projectId) ? projectId : commit;
    return !remote && hash.length >= SHORTEST_LONE_HASH && this.find(hash) !== undefined;
  }

  private find(hash: string): OwnCommit | undefined {
    return this.commits.get(hash.slice(0, SHORTEST_HASH))?.find((commit) => commit.hash.startsWith(hash));
  }
}

/** The stems of files that projects of all kinds have. */
const COMMON_STEM =
  /^(?:|readme|changelog|license|claude|agents|package|package-lock|tsconfig|pyproject|requirements|setup|cargo|go|makefile|dockerfile|ci|index|main|app|lib|mod|utils?|config|settings|types|__init__)$/i;

/** Whether a file's name says something of the project that has it. */
export const isTelling = (file: string): boolean => !COMMON_STEM.test(posix.basename(file).split('.')[0] ?? '');

/** How many of a session's files the repository has, if the session ran in its folder `fromRoot`. */
export const countKnown = (files: string[], tree: Set<string>, fromRoot: string): number =>
  files.filter((file) => tree.has(posix.join(fromRoot, file))).length;

/** Whether a way from the top leads to a folder of the repository, or of a worktree inside it. */
export function isOwnFolder(way: string, tree: Set<string>): boolean {
  const folder = way && `${way}/`.replace(INNER_WORKTREE, '');
  return !folder || tree.has(folder);
}

// A session may have cloned the repository into a subfolder, or gone to it from another project, and committed there.
const staysInRepository = (way: string, tree: Set<string>): boolean =>
  isOwnFolder(way, tree) || way.split('/').every((name) => name === '..');
