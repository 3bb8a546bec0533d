// Answers `FILE:LINE`: the commit that last changed a line, and the exchange that made that commit.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RecallError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import { hashKey } from '../index/keys.ts';
import { Git } from '../project/git.ts';
import { ifReadable, isInside, quietStat, realPath } from '../project/paths.ts';
import { readPointer } from '../project/repository.ts';
import { findExchangesOfCommit } from './links.ts';
import type { WantedPath } from './paths.ts';
import { outcomeOf } from './ranking/context.ts';
import type { Searcher } from './searcher.ts';

/** The rows to put first or, if there are none, why. */
export interface LineOrigin {
  rows: number[];
  hint?: string;
}

const PATIENCE_MS = 10_000;

export async function findLineOrigin(searcher: Searcher, { path, line = 1 }: WantedPath): Promise<LineOrigin> {
  const { corpus, environment, project } = searcher;
  const unknown = (why: string): LineOrigin => ({
    rows: [],
    hint: `${why} These results are for the whole of ${path}.`,
  });
  const git = project.repository && Git.find(environment, project);
  if (!git) return unknown(`Git is needed to trace line ${line}.`);
  try {
    const committed = await git.text(['cat-file', 'blob', `HEAD:${path}`], { timeout: PATIENCE_MS });
    const at = lineInCommit(workingText(project.root, path) ?? committed, committed, line);
    if (!at) return unknown(`No commit has line ${line}: it is new, or past the end of the file.`);
    const blamed = await git.text(['blame', '--porcelain', `-L${at},${at}`, 'HEAD', '--', path], {
      timeout: PATIENCE_MS,
    });
    const [hash = ''] = blamed.split(' ', 1);
    // The oldest commit of a shallow clone seems to add every line.
    const isCutOff = readPointer(join(project.repository?.commonDir ?? '', 'shallow'))?.includes(hash);
    const commit = corpus
      .rowsWithKey(hashKey(hash))
      .find((row) => corpus.facet(row).kind === 'commit' && `git-${hash}`.startsWith(corpus.stored(row).id));
    if (isCutOff || commit === undefined)
      return unknown(`The commit that last changed line ${line} is not among those that are read.`);
    return { rows: [commit, ...findExchangesOfCommit(corpus, commit).map((row) => outcomeOf(corpus, row))] };
  } catch (error) {
    if (!(error instanceof RecallError)) throw error;
    return unknown(`Line ${line} cannot be traced. ${error.message}`);
  }
}

function workingText(root: string, path: string): string | undefined {
  const file = realPath(join(root, path));
  const stats = isInside(root, file) ? quietStat(file) : undefined;
  if (!stats?.isFile() || stats.size > LIMITS.markdownBytes) return undefined;
  return ifReadable(() => readFileSync(file, 'utf8'));
}

// Git would run the repository's filters to blame a file with uncommitted edits. So the line is found in the committed
// text by its content: of equal lines, the one with the most equal neighbours, and then the nearest.
function lineInCommit(working: string, committed: string, line: number): number | undefined {
  const linesOf = (text: string): string[] => text.split('\n').map((each) => each.trimEnd());
  const [now, then] = [linesOf(working.replace(/\n$/, '')), linesOf(committed)];
  const likeness = (at: number): number =>
    [-3, -2, -1, 1, 2, 3].filter((step) => now[line - 1 + step] === then[at + step]).length;
  const [best] = then
    .flatMap((text, at) => (text === now[line - 1] ? at : []))
    .sort((a, b) => likeness(b) - likeness(a) || Math.abs(a + 1 - line) - Math.abs(b + 1 - line));
  return best === undefined ? undefined : best + 1;
}
