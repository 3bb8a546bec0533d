// Finds a project's units, those of sessions that ran in folders which it has left included.
import { isAbsolute } from 'node:path';
import { messageOf } from '../contract/errors.ts';
import { findExclusion, findRepositoriesUnder } from '../exclusions/exclusions.ts';
import { PART_VERSIONS } from '../index/cache/code-versions.ts';
import type { CacheReader } from '../index/cache/reader.ts';
import { CachedValues } from '../index/cached-values.ts';
import { type Context, type Discovery, discover, runSources } from '../memory/discover.ts';
import { realPath } from '../project/paths.ts';
import { openProject, type Project, projectRootOf } from '../project/project.ts';
import { isOtherProject, ownRemotes } from '../project/remotes.ts';
import { findRepository } from '../project/repository.ts';
import type { Stray } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import { followMoves, type Move } from './moves.ts';
import { repositoryStamp, stampOfPaths } from './repository-stamp.ts';
import { StrayNotes } from './stray-notes.ts';
import type { Survey } from './survey.ts';

/** The units, and the project as it is with its former folders. */
export interface Placed {
  context: Context;
  discovery: Discovery;
  /** The vanished folders whose sessions were not adopted, with the number of those sessions. */
  vanished: Survey['left'];
  /** There was no time to finish the survey of strays. */
  isSurveyLeft: boolean;
}

const SURVEY_KEY = 'survey';

/**
 * The sources run with the moves that the last survey found, and note the strays that they pass. Only if those notes
 * or the repository have changed is there a new survey, and only if that finds other moves do the sources run again.
 */
export async function discoverPlaced(base: Context, cache: CacheReader, deadline: number): Promise<Placed> {
  const values = new CachedValues((key, stamp) => cache.findValue(key, stamp));
  async function runWith(moves: Move[]): Promise<Placed & { notes: StrayNotes }> {
    const context = { ...base, project: followMoves(base.project, [...base.settings.formerPaths, ...moves]) };
    const notes = new StrayNotes(base);
    return {
      context,
      notes,
      discovery: await discover(context, { cache, values, notes }),
      vanished: [],
      isSurveyLeft: false,
    };
  }
  const earlier = (cache.findLastValue(SURVEY_KEY)?.[1] as { value: Survey } | undefined)?.value;
  let run = await runWith(earlier?.moves ?? []);
  if (run.notes.sources.size === 0) return earlier?.moves.length ? runWith([]) : run;

  const projects = await findAdopters(base, run);
  const repositories = projects.map((project) => repositoryStamp(project, base.environment));
  const readers = Object.fromEntries([...run.notes.sources].map((source) => [source, PART_VERSIONS[source]]));
  const stampWith = ({ watched }: Survey): string =>
    shortHash(JSON.stringify(readers), run.notes.stamp(), ...repositories, stampOfPaths(watched));
  let survey = earlier && values.find<Survey>(SURVEY_KEY, stampWith(earlier))?.value;
  if (!survey) {
    const { surveyStrays } = await import('./survey.ts');
    const collect = (own: CachedValues): Promise<Stray[]> => collectStrays(base, cache, run.notes, own);
    const { fault, ...found } = await surveyStrays({
      projects,
      environment: base.environment,
      earlier,
      readers,
      values,
      deadline,
      collect,
    });
    // A call that had no time to finish would otherwise evict what was adopted.
    survey = found.isUnfinished && !fault ? { ...found, moves: earlier?.moves ?? [] } : found;
    if (JSON.stringify(survey.moves) !== JSON.stringify(earlier?.moves ?? [])) run = await runWith(survey.moves);
    values.set(SURVEY_KEY, survey.isUnfinished ? '' : stampWith(survey), survey);
    run.isSurveyLeft = !!survey.isUnfinished && !fault;
    if (fault) {
      const message = `Sessions from folders that no longer exist were not searched: ${messageOf(fault)}`;
      run.discovery.warnings.push({ code: 'strays_unplaced', message, path: base.project.root });
    }
  }
  return { ...run, vanished: survey.left };
}

// Across all projects it also matters which strays are those of an excluded project, or of one that turns a source off.
async function findAdopters(base: Context, { notes, discovery }: Placed & { notes: StrayNotes }): Promise<Project[]> {
  const { project, settings, environment, allProjects } = base;
  if (!allProjects) return [project];
  const guarded = settings.excludeProjects.flatMap((folder) => [folder, ...findRepositoriesUnder(folder)]);
  for (const directory of notes.living) {
    if (findExclusion(settings, directory) || (await discovery.turnedOff.at(directory)).length > 0)
      guarded.push(directory);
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
  noted: StrayNotes,
  values: CachedValues,
): Promise<Stray[]> {
  const strays: Stray[] = [];
  const notes = new StrayNotes(base, (stray) => strays.push(stray));
  await runSources([...noted.sources], { ...base, allProjects: false }, { cache, values, notes });
  const home = realPath(base.environment.home);
  const remotesByDirectory = new Map<string, string[]>();
  for (const directory of new Set(strays.map((stray) => stray.directory).filter((each) => isAbsolute(each)))) {
    const around = findRepository(notes.folders.find(directory)?.real ?? directory);
    if (around && around.root !== home) remotesByDirectory.set(directory, ownRemotes(around));
  }
  const isLoose = ({ directory, remote }: Stray): boolean => {
    const own = remotesByDirectory.get(directory);
    return !own || (!!remote && isOtherProject(remote, own));
  };
  const loose = new Set(strays.filter(isLoose).map(({ directory }) => directory));
  return strays.filter(({ directory }) => loose.has(directory));
}
