// Finds a project's units, those of sessions that ran in folders which it has left included.
import { basename, isAbsolute } from 'node:path';
import { isBug, messageOf } from '../contract/errors.ts';
import { findExclusion, findRepositoriesUnder, forHistory } from '../exclusions/exclusions.ts';
import type { CacheReader } from '../index/cache/reader.ts';
import { CachedValues } from '../index/cache/values.ts';
import { followMoves, isUnder, type LeftBehind, type Move, startOf, type Tenancy } from '../moves/moves.ts';
import { Past } from '../moves/past.ts';
import { readPlaces } from '../moves/record.ts';
import { repositoryStamp, StrayTally, stampOfPaths } from '../moves/strays.ts';
import type { Survey, SurveyRequest } from '../moves/survey.ts';
import { birthOf, realPath } from '../project/paths.ts';
import { openProject, type Project, projectRootOf } from '../project/project.ts';
import { isOtherProject, ownRemotes } from '../project/remotes.ts';
import { findRepository } from '../project/repository.ts';
import type { Stray } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import { type Context, type Discovery, discover, runSources } from './discover.ts';

/** The units, and the project as it is with its former folders. */
export interface Placed {
  context: Context;
  discovery: Discovery;
  vanished: LeftBehind[];
  /** There was no time to finish the survey of strays. */
  isSurveyLeft: boolean;
}

/** One run of the sources, with the strays that they passed. */
interface Attempt extends Pick<Placed, 'context' | 'discovery'> {
  /** The moves and tenancies that it ran with. */
  placing: string;
  tally: StrayTally;
}

const SURVEY_KEY = 'survey';

/**
 * The sources run with the moves that are recorded or that the last survey found, and count the strays that they pass.
 * Only if that tally or the repository has changed is there a new survey, and only if that finds other moves do the
 * sources run again.
 */
export async function discoverPlaced(base: Context, cache: CacheReader, deadline: number): Promise<Placed> {
  const { environment } = base;
  const values = new CachedValues((key, stamp) => cache.findValue(key, stamp));
  const record = readPlaces(environment) ?? [];
  const past = new Past(base.project, record, environment);
  const pasts: [Past, ...Past[]] = [past];
  async function runWith(shown: Move[], last?: Attempt): Promise<Attempt> {
    const { moves, tenancies } = joinMoves(base, pasts, shown);
    const placing = JSON.stringify([moves, tenancies]);
    if (last?.placing === placing) return last;
    const context = { ...base, project: followMoves(base.project, moves, tenancies) };
    const tally = new StrayTally(base.project, base.settings, environment);
    return { context, tally, placing, discovery: await discover(context, { cache, values, strays: tally }) };
  }

  const earlier = cache.findLastValue(SURVEY_KEY)?.[1].value as Survey | undefined;
  const isNew = !past.isKnown() && !base.allProjects;
  const { since } = past;
  // A project that is not yet recorded as it is has all of its folder's sessions looked at.
  if (isNew) past.since = undefined;
  let run = await runWith(earlier?.moves ?? []);
  past.since = since;
  const isJudged = !isNew || (await settleArrival(past, run.tally.taken, values, base));
  for (const project of findGuarded(base, run)) pasts.push(new Past(project, record, environment));
  const survey =
    run.tally.sources.size > 0
      ? await updateSurvey(base, run.tally, cache, { pasts, environment, earlier, values, deadline })
      : undefined;
  // It is saved first, because private notes go by the record too.
  if (isJudged && !base.allProjects) past.save(survey?.moves ?? []);
  run = await runWith(survey?.moves ?? [], run);
  if (survey?.fault) {
    const message = `Sessions from folders that no longer exist were not searched: ${messageOf(survey.fault)}`;
    run.discovery.warnings.push({ code: 'strays_unplaced', message, path: base.project.root });
  }
  return { ...run, vanished: survey?.left ?? [], isSurveyLeft: !!survey?.isUnfinished && !survey.fault };
}

// The settings overrule the logs and the record. Across all projects, a folder is simply that of whoever has it now.
function joinMoves(
  { settings, allProjects }: Context,
  pasts: Past[],
  shown: Move[],
): { moves: Move[]; tenancies: Tenancy[] } {
  const isOpen = (path: string): boolean => !settings.formerPaths.some(({ from }) => isUnder(from, path));
  const traced = pasts.map((past) => past.trace());
  const recorded = traced
    .flatMap(({ moves }) => moves)
    .filter(({ from, isTaken }) => isOpen(from) && !(isTaken && allProjects));
  const found = shown.filter(({ from }) => isOpen(from));
  return {
    moves: [
      ...settings.formerPaths,
      ...recorded.filter(({ from }) => !found.some((move) => move.from === from)),
      ...found,
    ],
    tenancies: allProjects ? [] : traced.flatMap(({ tenancies }) => tenancies).filter(({ path }) => isOpen(path)),
  };
}

// Gives false if git failed. The source that reads commits reports that, and the next call asks again.
async function settleArrival(
  past: Past,
  taken: Stray[],
  values: CachedValues,
  { project, environment }: Context,
): Promise<boolean> {
  const { mainRoot, repository } = project;
  const predecessor = past.findPredecessor();
  const arrival = Math.max(birthOf(repository?.commonDir ?? mainRoot), predecessor?.[1].seen ?? 0);
  const judge = async (): Promise<number> => {
    const earlier = taken.filter(({ directory, unit }) => isUnder(mainRoot, directory) && startOf(unit) < arrival);
    if (earlier.length === 0 && !predecessor) return past.since ?? 0;
    const { judgeArrival } = await import('../moves/arrival.ts');
    return judgeArrival(past, earlier, arrival, environment);
  };
  try {
    past.since = (await values.getAsync('arrival', JSON.stringify(past.fingerprint), judge)) || undefined;
    return true;
  } catch (error) {
    if (isBug(error)) throw error;
    return false;
  }
}

async function updateSurvey(
  base: Context,
  tally: StrayTally,
  cache: CacheReader,
  request: Omit<SurveyRequest, 'collect'>,
): Promise<Survey> {
  const { pasts, environment, earlier, values } = request;
  const repositories = pasts.map(({ project }) => repositoryStamp(project, environment));
  const stampWith = ({ watched }: Survey): string => shortHash(tally.stamp(), ...repositories, stampOfPaths(watched));
  const known = earlier && !earlier.isUnfinished && values.find<Survey>(SURVEY_KEY, stampWith(earlier));
  if (known) return known.value;
  const { surveyStrays } = await import('../moves/survey.ts');
  const { fault, ...found } = await surveyStrays({
    ...request,
    collect: (own) => collectStrays(base, cache, tally, own),
  });
  // A call that had no time to finish would otherwise evict what was adopted.
  const survey = found.isUnfinished && !fault ? { ...found, moves: earlier?.moves ?? [] } : found;
  return { ...values.set(SURVEY_KEY, stampWith(survey), survey), fault };
}

// Across all projects it also matters which strays are those of an excluded project.
function findGuarded(base: Context, { tally }: Attempt): Project[] {
  const { project, environment, allProjects } = base;
  const settings = forHistory(base.settings);
  if (!allProjects) return [];
  const guarded = settings.excludeProjects.flatMap((folder) => [folder, ...findRepositoriesUnder(folder)]);
  for (const directory of tally.living) {
    if (findExclusion(settings, directory)) guarded.push(directory);
  }
  const roots = new Set(
    guarded
      .filter((folder) => findRepository(realPath(folder)))
      .map((folder) => projectRootOf(folder, environment.home)),
  );
  roots.delete(project.mainRoot);
  return [...roots].sort().map((root) => openProject(root, environment));
}

// A deleted subfolder of a repository that still exists is that repository's, unless it only keeps the home's dotfiles,
// or the subfolder may have held another project: one that a log names, or this one, by its name or remotes.
async function collectStrays(
  base: Context,
  cache: CacheReader,
  earlier: StrayTally,
  values: CachedValues,
): Promise<Stray[]> {
  const strays: Stray[] = [];
  const tally = new StrayTally(base.project, base.settings, base.environment, (stray) => strays.push(stray));
  await runSources([...earlier.sources], { ...base, allProjects: false }, { cache, values, strays: tally });
  const home = realPath(base.environment.home);
  const remotesByDirectory = new Map<string, string[]>();
  for (const directory of new Set(strays.map((stray) => stray.directory).filter((each) => isAbsolute(each)))) {
    const around = findRepository(tally.folders.find(directory)?.real ?? directory);
    if (around && around.root !== home) remotesByDirectory.set(directory, ownRemotes(around));
  }
  const { repository, mainRoot } = base.project;
  const remotes = repository ? ownRemotes(repository) : [];
  const isLoose = ({ directory, remote }: Stray): boolean => {
    const own = remotesByDirectory.get(directory);
    if (!own || (remote && isOtherProject(remote, own))) return true;
    const isUnrelated = own.length > 0 && remotes.length > 0 && remotes.every((each) => isOtherProject(each, own));
    return !remote && (isUnrelated || basename(directory) === basename(mainRoot));
  };
  const loose = new Set(strays.filter(isLoose).map(({ directory }) => directory));
  return strays.filter(({ directory }) => loose.has(directory));
}
