// The costly part of placing strays. It runs only when they, or a repository that could adopt them, have changed.
import { dirname } from 'node:path';
import { isBug } from '../contract/errors.ts';
import type { CachedValue } from '../index/cache/manifest.ts';
import { CachedValues } from '../index/cache/values.ts';
import type { Environment } from '../project/environment.ts';
import { Git } from '../project/git.ts';
import { quietStat } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import type { Stray } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import { adoptStrays } from './adopt.ts';
import { type Clues, Evidence, findClues, readWork } from './evidence.ts';
import { isLeftover } from './folder-map.ts';
import { findOwnCommits, isHash, listTree, readIdentity } from './identity.ts';
import { followMoves, isUnder, type LeftBehind, type Move } from './moves.ts';
import type { Past } from './past.ts';
import { repositoryStamp } from './strays.ts';
import { makeTraceTest, readTraces, type Traces } from './traces.ts';

/** What is known of the strays. */
export interface Survey {
  moves: Move[];
  left: LeftBehind[];
  /** The logs that were written last, and their folders. They may still grow, as one in a container does. */
  watched: string[];
  /** The cached values that were read to find this out. They are JSON, which only the next survey parses. */
  packedValues: string;
  /** It stopped at its deadline or at this fault, and found no moves. */
  isUnfinished?: boolean;
  fault?: unknown;
}

export interface SurveyRequest {
  /** The projects that may adopt strays, the call's own first. */
  pasts: [Past, ...Past[]];
  environment: Environment;
  earlier: Survey | undefined;
  /** What this call has looked into already. */
  values: CachedValues;
  deadline: number;
  /** Runs the sources, and gives their strays. */
  collect(values: CachedValues): Promise<Stray[]>;
}

const MOST_WATCHED = 64;

class OutOfTime extends Error {}

export async function surveyStrays(request: SurveyRequest): Promise<Survey> {
  const { pasts, earlier, collect } = request;
  const known = new Map<string, CachedValue>(earlier ? JSON.parse(earlier.packedValues) : []);
  const values = new CachedValues((key) => known.get(key), request.values);
  const strays = await collect(values);
  try {
    const moves: Move[] = [];
    for (const past of pasts) moves.push(...(await findMoves(past, strays, values, request)));
    const packedValues = JSON.stringify([...values.used]);
    return {
      moves,
      left: countLeft(strays, [...moves, ...pasts[0].trace().moves], pasts[0].project),
      watched: pathsToWatch(strays),
      packedValues,
    };
  } catch (error) {
    if (isBug(error)) throw error;
    const packedValues = JSON.stringify([...new Map([...known, ...values.used])]);
    const fault = error instanceof OutOfTime ? undefined : error;
    return { moves: [], left: [], watched: [], packedValues, isUnfinished: true, fault };
  }
}

async function findMoves(past: Past, strays: Stray[], values: CachedValues, request: SurveyRequest): Promise<Move[]> {
  const { project } = past;
  const { repository, mainRoot: root } = project;
  if (!repository) return [];
  const readCached = <T>(stray: Stray, what: string, read: (stray: Stray) => Promise<T>): Promise<T> =>
    values.getAsync(`${what} ${stray.unit.key ?? stray.unit.path}`, stray.unit.stamp, () => {
      if (Date.now() > request.deadline) throw new OutOfTime();
      return read(stray);
    });
  const clues = new Map<Stray, Clues>();
  for (const stray of strays) clues.set(stray, await readCached(stray, 'clues', findClues));

  const git = Git.find(request.environment, project);
  const identity = readIdentity(repository);
  const named = [...identity.sharedIds, ...strays.flatMap(({ remote, commit }) => (!remote && commit) || [])];
  const hashes = [...new Set([...named, ...[...clues.values()].flatMap((each) => each.hashes)])].filter(isHash);
  const stamp = repositoryStamp(project, request.environment) + shortHash(hashes.join());
  const commits = git
    ? await values.getAsync(`commits ${root}`, stamp, () => findOwnCommits(git, repository, hashes))
    : [];
  const evidence = new Evidence(identity, commits);
  const stays = past.listFormerStays();
  const mayHaveTraces = makeTraceTest(repository, root);
  const leads = [...clues].flatMap(([stray, found]) =>
    evidence.mayBeOurs(stray, found.hashes) ||
    stays.some(({ path }) => isUnder(path, stray.directory)) ||
    mayHaveTraces(found)
      ? stray
      : [],
  );
  if (leads.length === 0) return [];
  const tree = git ? await listTree(git) : new Set<string>();
  let traces: Promise<Traces> | undefined;
  return adoptStrays(strays, leads, {
    stays,
    async readTraces() {
      traces ??= git && readTraces(git, repository, root, tree);
      return traces;
    },
    root,
    evidence,
    tree,
    isGone: (path) => isLeftover(path, request.environment.home),
    readWork: (stray) => readCached(stray, 'work', readWork),
  });
}

function countLeft(strays: Stray[], moves: Move[], project: Project): LeftBehind[] {
  const { today } = followMoves(project, moves);
  const counts = new Map<string, number>();
  for (const { directory, id } of strays) {
    if (today(directory, id) === directory) counts.set(directory, (counts.get(directory) ?? 0) + 1);
  }
  return [...counts];
}

// A database changes with every session in it, so only sessions with a file of their own are watched.
function pathsToWatch(strays: Stray[]): string[] {
  const logs = strays
    .flatMap(({ unit: { key, path } }) => (key ? [] : { path, changed: quietStat(path)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.changed - a.changed)
    .map(({ path }) => path);
  return [logs, [...new Set(logs.map((path) => dirname(path)))]].flatMap((paths) => paths.slice(0, MOST_WATCHED));
}
