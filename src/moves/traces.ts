// What a stray's log tells of the repository in which it ran. It is cached, so it holds no stored text.
import { posix } from 'node:path';
import { withFile } from '../readers/files.ts';
import { chooseChunker } from '../readers/jsonl/lines.ts';
import type { Stray } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';

/** A commit as git printed it. */
export interface PrintedCommit {
  hash: string;
  subjectHash: string;
  /** The way from the session's directory to where the command ran. */
  way: string;
}

export interface Work {
  /** The time of the first turn. */
  started: number | undefined;
  commits: PrintedCommit[];
  /** The files that it edited, from the session's directory. */
  files: string[];
}

const PRINTED_HASH = / ([\da-f]{7,40})\] /g;
const LONGEST_MATCH = 43;
const MOST_FILES = 50;

/** All that may be the hash of a commit that the session made. A log is searched as bytes, far faster than it is parsed. */
export async function findHashes(stray: Stray): Promise<string[]> {
  const { path, canResume } = stray.unit;
  if (!canResume) return (await readWork(stray)).commits.map(({ hash }) => hash);
  const chunker = await chooseChunker(path);
  const hashes = new Set<string>();
  try {
    withFile(path, (file, { size }) => {
      let text = '';
      for (const { bytes } of chunker(file, 0, size)) {
        text = text.slice(-LONGEST_MATCH) + bytes.toString('latin1');
        for (const [, hash = ''] of text.matchAll(PRINTED_HASH)) hashes.add(hash);
      }
    });
  } catch {
    // A log that cannot be read shows nothing, and may well be another project's.
  }
  return [...hashes];
}

/** Reads a session whole, for the commits that its own commands made and the files that it edited. */
export async function readWork({ unit, directory }: Stray): Promise<Work> {
  const work: Work = { started: undefined, commits: [], files: [] };
  const start = posix.join('/', directory.replaceAll('\\', '/'));
  try {
    for await (const { entries, provisional = [] } of unit.read()) {
      for (const { time, madeCommits = [], files = [] } of [...entries, ...provisional]) {
        work.started ??= time;
        work.files = [...new Set([...work.files, ...files])].slice(0, MOST_FILES);
        for (const { hash, subject, directory: place = '.' } of madeCommits) {
          const way = posix.relative(start, posix.resolve(start, place));
          if (hash) work.commits.push({ hash, subjectHash: shortHash(subject), way });
        }
      }
    }
  } catch {
    // What was read up to the fault still counts.
  }
  return work;
}
