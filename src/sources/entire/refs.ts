// Finds out from `.git` alone whether a repository can have checkpoints, and whether they have changed.
import { join, sep } from 'node:path';
import { quietList, quietStat } from '../../project/quiet.ts';
import { type Repository, readGitFile } from '../../project/repository.ts';
import { stampOf } from '../../readers/files.ts';
import { shortHash } from '../../text/hash.ts';

export const BRANCH = 'entire/checkpoints/v1';
/** Under it, each checkpoint has a ref of its own, in a folder that is named after the last two characters of its id. */
export const REFS = 'refs/entire/checkpoints';

export interface RefFiles {
  /** Differs whenever one of Entire's refs has changed, or the clone has gained a pack. */
  stamp: string;
  /** False if the repository surely has no such ref. */
  mayHaveCheckpoints(): boolean;
}

export function surveyRefs({ commonDir }: Repository): RefFiles {
  const listPaths = (folder: string): string[] => quietList(folder).map((name) => folder + sep + name);
  // Entire can rewrite a ref in place, which leaves its folder as it was.
  const loose = stampFiles([
    ...[join(commonDir, 'refs', 'heads'), ...listPaths(join(commonDir, 'refs', 'remotes'))].map((at) =>
      join(at, BRANCH),
    ),
    ...listPaths(join(commonDir, REFS)).flatMap(listPaths),
    join(commonDir, 'reftable', 'tables.list'),
  ]);
  const packed = join(commonDir, 'packed-refs');
  return {
    // A partial clone that fetches a transcript gains a pack.
    stamp: shortHash(loose, stampFiles([packed, join(commonDir, 'objects', 'pack')])),
    mayHaveCheckpoints: () => loose !== '' || readGitFile(packed).includes('/entire/checkpoints/'),
  };
}

const stampFiles = (paths: string[]): string =>
  paths
    .flatMap((path) => {
      const stats = quietStat(path);
      return stats ? stampOf(stats) : [];
    })
    .join();
