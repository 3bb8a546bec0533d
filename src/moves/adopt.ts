// Decides which strays belong to a repository, and whether the rest of their folder goes with them.
import { basename, posix } from 'node:path';
import { isSameRemote } from '../project/remotes.ts';
import type { Stray } from '../sources/source.ts';
import { countKnown, type Evidence, isOwnFolder, type Verdict, type Work } from './evidence.ts';
import { isMountPoint, isUnder, type Move, startOf } from './moves.ts';
import type { Stay } from './record.ts';
import { showsRepository, type Traces } from './traces.ts';

/** A repository that may adopt strays. */
interface Adopter {
  root: string;
  evidence: Evidence;
  /** Its files, and its folders with a final slash. */
  tree: Set<string>;
  /** The folders that are recorded as its own. */
  stays: Stay[];
  readTraces(): Promise<Traces | undefined>;
  isGone(path: string): boolean;
  readWork(stray: Stray): Promise<Work>;
}

interface Judged {
  stray: Stray;
  work: Work;
  verdict: Verdict;
}

/** Among this many sessions of the repository's, one may be doubtful: its commits may have been dropped since. */
const SESSIONS_PER_DOUBT = 4;

const wayBetween = (folder: string, directory: string): string =>
  directory.slice(folder.length).split(/[/\\]/).filter(Boolean).join('/');

/** The moves that bring strays to a repository. `leads` are the strays that may show it. */
export async function adoptStrays(strays: Stray[], leads: Stray[], adopter: Adopter): Promise<Move[]> {
  const moves: Move[] = [];
  const settled = new Set<string>();
  // The outermost folder comes first, and takes in those of the repository's own subfolders.
  for (const lead of leads.toSorted((a, b) => a.directory.length - b.directory.length)) {
    if (settled.has(lead.directory)) continue;
    const stay = adopter.stays.find(({ path }) => isUnder(path, lead.directory));
    const top = stay?.path ?? (await findTop(lead.directory, leads, adopter));
    const under = strays.filter(({ directory }) => isUnder(top, directory));
    const members = under.filter(({ directory }) => isOwnFolder(wayBetween(top, directory), adopter.tree));
    for (const { directory } of members) settled.add(directory);
    const move = decideMove(await judgeAll(members, top, adopter), top, adopter.root, stay);
    if (!move) continue;
    moves.push(move);
    // Any other folder under it may have held another repository, and stays behind unless it shows this one.
    for (const from of new Set(under.flatMap(({ directory }) => (settled.has(directory) ? [] : directory)))) {
      moves.push({ from, to: adopter.root, isWhole: false, exceptions: [] });
    }
  }
  return moves;
}

// Sessions may have run in a subfolder. The top is where most of their files fit, or else has the repository's name.
async function findTop(directory: string, leads: Stray[], { tree, root, isGone, readWork }: Adopter): Promise<string> {
  const files: string[] = [];
  for (const lead of leads) if (lead.directory === directory) files.push(...(await readWork(lead)).files);
  const above = [...directory.matchAll(/(?<=.)[/\\]/g)].map(({ index }) => directory.slice(0, index));
  const tops = [directory, ...above].filter((top) => isOwnFolder(wayBetween(top, directory), tree) && isGone(top));
  const fit = (top: string): number =>
    2 * countKnown(files, tree, wayBetween(top, directory)) +
    Number(posix.basename(wayBetween('', top)) === basename(root));
  return tops.reduce((best, top) => (fit(top) > fit(best) ? top : best), directory);
}

async function judgeAll(
  strays: Stray[],
  top: string,
  { evidence, tree, stays, readWork, readTraces }: Adopter,
): Promise<Judged[]> {
  const judged: Judged[] = [];
  for (const stray of strays) {
    const work = await readWork(stray);
    judged.push({ stray, work, verdict: evidence.verdictOn(stray, work, tree, wayBetween(top, stray.directory)) });
  }
  const shown = judged.filter(({ verdict }) => verdict === 'ours');
  const formerRemotes = [...new Set(shown.flatMap(({ stray }) => stray.remote ?? []))];
  // A folder that starts at our commits, and whose own commits never arrive here, holds a fork.
  const isFork = shown.length === 0 && judged.some(({ work }) => work.commits.length > 0);
  // Where no session shows the repository by itself, their branches and edits may.
  const editors = judged.filter(({ work, verdict }) => work.files.length > 0 && verdict !== 'foreign');
  const isOpen = shown.length === 0 && !isFork && !stays.some(({ path, isWhole }) => path === top && isWhole);
  const traces = isOpen && editors.length > 0 && (await readTraces());
  const areOurs = (some: Judged[]): boolean =>
    !!traces &&
    showsRepository(
      traces,
      top,
      some.map(({ stray, work }) => ({ work, fromRoot: wayBetween(top, stray.directory) })),
    );
  const isTraced = areOurs(editors);
  return judged.map((each): Judged => {
    const { remote } = each.stray;
    if (remote && formerRemotes.some((former) => isSameRemote(former, remote))) return { ...each, verdict: 'ours' };
    const needsOwnTraces = isMountPoint(top) || each.verdict === 'doubtful';
    if (editors.includes(each) && (needsOwnTraces ? areOurs([each]) : isTraced)) return { ...each, verdict: 'ours' };
    if (isMountPoint(top) && each.verdict === 'silent') return { ...each, verdict: 'foreign' };
    return each.verdict === 'started here' ? { ...each, verdict: isFork ? 'doubtful' : 'ours' } : each;
  });
}

// Silent sessions and the agents' memory go along, unless another project may have used the folder at their time.
function decideMove(all: Judged[], from: string, to: string, stay: Stay | undefined): Move | undefined {
  // What began while the folder was known to be the repository's is settled, though the logs that showed it are gone.
  const isSettled = ({ stray }: Judged): boolean => !!stay && startOf(stray.unit) <= stay.seen;
  const judged = all.filter((each) => !isSettled(each));
  const timeOf = ({ work, stray }: Judged): number => work.started ?? stray.unit.created ?? 0;
  const times = judged
    .filter(({ verdict }) => verdict === 'ours' || verdict === 'familiar')
    .map(timeOf)
    .concat(stay?.seen ?? [])
    .sort((a, b) => a - b);
  const [first, last] = [times[0], times.at(-1)];
  const isShown = stay || judged.some(({ verdict }) => verdict === 'ours');
  if (first === undefined || last === undefined || !isShown) return undefined;
  const periodOf = (each: Judged): string =>
    timeOf(each) < first ? 'before' : timeOf(each) > last ? 'after' : 'during';
  const against = judged.filter(({ verdict }) => verdict === 'foreign' || verdict === 'doubtful');
  const during = against.filter((each) => periodOf(each) === 'during');
  const isShared =
    during.some(({ verdict }) => verdict === 'foreign') || during.length * SESSIONS_PER_DOUBT > times.length;
  const disputed = new Set(against.map(periodOf).filter((period) => period !== 'during'));
  const isAdopted = (each: Judged): boolean =>
    each.verdict === 'ours' ||
    (stay && isSettled(each)
      ? stay.isWhole !== stay.exceptions.includes(each.stray.id)
      : !against.includes(each) && !isShared && !disputed.has(periodOf(each)));
  const isWhole = !isShared && disputed.size === 0 && stay?.isWhole !== false;
  const exceptions = all.filter((each) => isAdopted(each) !== isWhole).map(({ stray }) => stray.id);
  return { from, to, isWhole, exceptions };
}
