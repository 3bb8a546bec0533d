import { join } from 'node:path';
import { type Repository, readGitFile } from '../../project/repository.ts';
import { shortHash } from '../../text/hash.ts';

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
  const config = readGitFile(join(commonDir, 'config'));
  const isPartial = /^[ \t]*(?:partialclone|promisor[ \t]*=[ \t]*true)/im.test(config);
  const isTreeless = /^[ \t]*partialclonefilter[ \t]*=.*(?:tree|object):/im.test(config);
  const lacks = isTreeless ? 'trees' : isPartial ? 'blobs' : 'nothing';
  const shallow = readGitFile(join(commonDir, 'shallow'));
  return { lacks, cutOff: shallow.split('\n').filter(Boolean), stamp: shortHash(lacks, shallow) };
}
