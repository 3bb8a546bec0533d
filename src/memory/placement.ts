// Finds a project's units, those of sessions that ran in folders which it has left included.
import { isAbsolute } from 'node:path';
import { messageOf } from '../contract/errors.ts';
import { findExclusion, findRepositoriesUnder, forHistory } from '../exclusions/exclusions.ts';
import type { CacheReader } from '../index/cache/reader.ts';
import { CachedValues } from '../index/cache/values.ts';
import { followMoves, type LeftBehind, type Move } from '../moves/moves.ts';
import { repositoryStamp, StrayTally, stampOfPaths } from '../moves/strays.ts';
import type { Survey } from '../moves/survey.ts';
import { realPath } from '../project/paths.ts';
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
interface Attempt extends Placed {
  tally: StrayTally;
}

const SURVEY_KEY = 'survey';

/**
 * The sources run with the moves that the last survey found, and count the strays that they pass. Only if that tally
 * or the repository has changed is there a new survey, and only if that finds other moves do the sources run again.
 */
export async function discoverPlaced(base: Context, cache: CacheReader, deadline: number): Promise<Placed> {
  const values = new CachedValues((key, stamp) => cache.findValue(key, stamp));
  async function runWith(moves: Move[]): Promise<Attempt> {
    const context = { ...base, project: followMoves(base.project, [...base.settings.formerPaths, ...moves]) };
    const tally = new StrayTally(base.project, base.settings, base.environment);
    return {
      context,
      tally,
      discovery: await discover(context, { cache, values, strays: tally }),
      vanished: [],
      isSurveyLeft: false,
    };
  }
  const earlier = cache.findLastValue(SURVEY_KEY)?.[1].value as Survey | undefined;
  let run = await runWith(earlier?.moves ?? []);
  if (run.tally.sources.size === 0) return earlier?.moves.length ? runWith([]) : run;

  const projects = findAdopters(base, run);
  const repositories = projects.map((project) => repositoryStamp(project, base.environment));
  const stampWith = ({ watched }: Survey): string =>
    shortHash(run.tally.stamp(), ...repositories, stampOfPaths(watched));
  let survey =
    earlier && !earlier.isUnfinished ? values.find<Survey>(SURVEY_KEY, stampWith(earlier))?.value : undefined;
  if (!survey) {
    const { surveyStrays } = await import('../moves/survey.ts');
    const collect = (own: CachedValues): Promise<Stray[]> => collectStrays(base, cache, run.tally, own);
    const { fault, ...found } = await surveyStrays({
      projects,
      environment: base.environment,
      earlier,
      values,
      deadline,
      collect,
    });
    // A call that had no time to finish would otherwise evict what was adopted.
    survey = found.isUnfinished && !fault ? { ...found, moves: earlier?.moves ?? [] } : found;
    if (JSON.stringify(survey.moves) !== JSON.stringify(earlier?.moves ?? [])) run = await runWith(survey.moves);
    values.set(SURVEY_KEY, stampWith(survey), survey);
    run.isSurveyLeft = !!survey.isUnfinished && !fault;
    if (fault) {
      const message = `Sessions from folders that no longer exist were not searched: ${messageOf(fault)}`;
      run.discovery.warnings.push({ code: 'strays_unplaced', message, path: base.project.root });
    }
  }
  return { ...run, vanished: survey.left };
}

// Across all projects it also matters which strays are those of an excluded project.
function findAdopters(base: Context, { tally }: Attempt): [Project, ...Project[]] {
  const { project, environment, allProjects } = base;
  const settings = forHistory(base.settings);
  if (!allProjects) return [project];
  const guarded = settings.excludeProjects.flatMap((folder) => [folder, ...findRepositoriesUnder(folder)]);
  for (const directory of tally.living) {
    if (findExclusion(settings, directory)) guarded.push(directory);
  }
  const roots = new Set(guarded.filter((folder) => findRepository(realPath(folder))).map(projectRootOf));
  roots.delete(project.mainRoot);
  return [project, ...[...roots].sort().map((root) => openProject(root, environment))];
}

// A deleted subfolder of a repository that still exists is that repository's, unless it only keeps the home's dotfiles,
// or a log shows that the subfolder held another project.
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
  const isLoose = ({ directory, remote }: Stray): boolean => {
    const own = remotesByDirectory.get(directory);
    return !own || (!!remote && isOtherProject(remote, own));
  };
  const loose = new Set(strays.filter(isLoose).map(({ directory }) => directory));
  return strays.filter(({ directory }) => loose.has(directory));
}
