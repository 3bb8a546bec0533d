import { join } from 'node:path';
import type { Scan } from '../../sources/source.ts';
import { findRepositoryFiles } from '../repository-files.ts';

/** Given a file's path from the top of the repository, the path of the place that it reveals, if any. */
type Reveal = (path: string) => string | undefined;

/** Each is looked into on every call. */
const MOST_PLACES = 500;
// What lies in these belongs to a made-up project, not to this one.
const SAMPLE_FOLDER =
  /(?:^|\/)(?:_{0,2}(?:tests?|fixtures?|test[-_]?data)_{0,2}|examples?|samples?|templates?|\.[^/]+\/skills)\//i;

/** The places of memory inside a repository's packages, nearest first. They come from its cached list of files. */
export async function findPackagePlaces(scan: Scan, reveal: Reveal): Promise<string[]> {
  const { root } = scan.project;
  const files = await findRepositoryFiles(scan, 'packages', (path) => reveal(path) !== undefined);
  const places = [...new Set(files.flatMap((path) => reveal(path) ?? []))];
  for (const sample of places.filter((place) => SAMPLE_FOLDER.test(place))) {
    scan.looked(join(root, sample), 'skipped', 'it is inside a folder of tests, examples or templates');
  }
  const own = places.filter((place) => !SAMPLE_FOLDER.test(place)).sort((a, b) => depth(a) - depth(b));
  if (own.length > MOST_PLACES) {
    const message = `Only the ${MOST_PLACES} folders nearest to the top of the repository are read, of ${own.length}. The first that is left out is ${own[MOST_PLACES]}.`;
    scan.warn({ code: 'file_skipped', message, path: root });
  }
  return own.slice(0, MOST_PLACES).map((place) => join(root, place));
}

const depth = (path: string): number => path.split('/').length;
