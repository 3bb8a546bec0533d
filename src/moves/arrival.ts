// Tells a new project at an old path from a new clone of the same one, and from `git init` after work had begun.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../project/environment.ts';
import { Git } from '../project/git.ts';
import { birthOf } from '../project/paths.ts';
import { isOtherProject } from '../project/remotes.ts';
import { readFirstReflogLine } from '../project/repository.ts';
import type { RepositorySigns, Stray } from '../sources/source.ts';
import { Evidence, FEWEST_TELLING_FILES, isTelling, readWork, type Work } from './evidence.ts';
import { findOwnCommits, isHash, listTree } from './identity.ts';
import { startOf } from './moves.ts';
import type { Past } from './past.ts';
import { TRUNK } from './traces.ts';

/** A session from before the project came, or the recorded copy that had its folder. */
interface Witness extends RepositorySigns {
  time: number;
  work: Work;
  wasInRepository: boolean;
}

/** Of the earlier sessions, this many of the first and of the last are read, and so many turns of each. */
const SAMPLE = 8;
const MOST_TURNS = 400;

/**
 * When the project came to its folder, if what was there before was another project, or else 0. `earlier` are the sessions that
 * began there before `arrival`. It takes a sign of another project to lose them, and any sign of this one keeps them.
 */
export async function judgeArrival(
  past: Past,
  earlier: Stray[],
  arrival: number,
  environment: Environment,
): Promise<number> {
  const { project, fingerprint } = past;
  const { repository, mainRoot } = project;
  const witnesses = await listWitnesses(past, earlier);
  const git = repository && Git.find(environment, project);
  if (repository && !git) return past.since ?? 0;
  const hashes = witnesses.flatMap(({ commit = '', work }) => [commit, ...work.commits.map(({ hash }) => hash)]);
  const commits = git && repository ? await findOwnCommits(git, repository, hashes.filter(isHash)) : [];
  const evidence = new Evidence({ remotes: fingerprint.remotes, projectIds: [], sharedIds: [] }, commits);
  const tree = git ? await listTree(git) : new Set<string>();
  const folderBirth = birthOf(mainRoot);
  const reflog = (repository && readFirstReflogLine(repository)) ?? '';
  const firstCommit = /(\d+) \S+\tcommit \(initial\)/.exec(reflog)?.[1];
  const historyStart = firstCommit ? (Number(firstCommit) + 1) * 1000 : tree.size > 0 ? 0 : Number.POSITIVE_INFINITY;

  const edited = [...new Set(witnesses.flatMap(({ work }) => work.files.filter(isTelling)))];
  const areEditsUnknown =
    tree.size > 0 && edited.length >= FEWEST_TELLING_FILES && !edited.some((file) => tree.has(file));
  const hasOtherRemote = ({ remote }: Witness): boolean =>
    !!remote && fingerprint.remotes.length > 0 && isOtherProject(remote, fingerprint.remotes);
  // The repository that had the folder lives on elsewhere. A file of the same name may come from the same template.
  const [before] = past.findPredecessor() ?? [];
  const hasMovedOn = !!before?.commit && before.path !== mainRoot && !evidence.hasCommit(before.commit);
  function isOurs(witness: Witness): boolean {
    const { commit = '', remote, work } = witness;
    if (evidence.hasCommit(commit) || work.commits.some(({ hash }) => evidence.hasCommit(hash))) return true;
    if (remote && fingerprint.remotes.length > 0) return !hasOtherRemote(witness);
    // In a folder that has been there all along, any file that is still there is the very same.
    const files = work.files.filter((file) => witness.time > folderBirth || (isTelling(file) && !hasMovedOn));
    return files.filter((file) => existsSync(join(mainRoot, file))).length * 2 > files.length;
  }
  function isOthers(witness: Witness): boolean {
    const { time, work, wasInRepository } = witness;
    if (hasOtherRemote(witness) || evidence.verdictOn({}, work, tree, '') === 'foreign') return true;
    // A new clone of the same project would have some of the files that were edited on its main branch.
    const isOnTrunk = work.branches.length > 0 && work.branches.every((name) => TRUNK.test(name));
    if (isOnTrunk && time < folderBirth && areEditsUnknown && work.files.some(isTelling)) return true;
    const isGone = time < folderBirth || work.files.some(isTelling);
    return wasInRepository && isGone && (work.started ?? time) < historyStart;
  }

  const ours = witnesses.filter(isOurs).map(({ time }) => time);
  // Once this project has had the folder, only another remote shows that it gave way for a while.
  const lastOthers = witnesses.findLast(
    (each) => !isOurs(each) && (ours.some((time) => time < each.time) ? hasOtherRemote(each) : isOthers(each)),
  );
  if (!lastOthers) {
    const known = past.since ?? past.findPredecessor()?.[1].since ?? 0;
    return ours.some((time) => time < known) ? 0 : known;
  }
  // Work may have begun in the new folder before `git init`.
  const since = lastOthers.time < folderBirth ? folderBirth : arrival;
  return ours.some((time) => time > lastOthers.time && time < since) ? lastOthers.time + 1 : since;
}

// They come in the order of time.
async function listWitnesses(past: Past, earlier: Stray[]): Promise<Witness[]> {
  const sessions = earlier.map((stray) => ({ stray, time: startOf(stray.unit) })).sort((a, b) => a.time - b.time);
  const witnesses: Witness[] = [];
  for (const { stray, time } of new Set([...sessions.slice(0, SAMPLE), ...sessions.slice(-SAMPLE)])) {
    const work = await readWork(stray, MOST_TURNS);
    const { remote, commit } = stray;
    const wasInRepository = !!(remote || commit || work.branches.length || work.commits.length);
    witnesses.push({ remote, commit, time, work, wasInRepository });
  }
  const [copy, stay] = past.findPredecessor() ?? [];
  if (copy && stay) {
    const work = { started: undefined, ended: undefined, commits: [], files: [], branches: [] };
    const { remotes, commit, isRepository } = copy;
    witnesses.push({ remote: remotes[0], commit, time: stay.seen, work, wasInRepository: isRepository });
  }
  return witnesses.sort((a, b) => a.time - b.time);
}
