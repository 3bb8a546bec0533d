import { adviceFor } from '../agents/retention.ts';
import type { Health, SourceName } from '../contract/memory.ts';
import { VERSION } from '../contract/version.ts';
import { findUnmatchedDocs, findUnmatchedIds, UNMATCHED } from '../exclusions/unmatched.ts';
import { BY_SESSION, HIDDEN } from '../index/corpus.ts';
import type { Place } from '../memory/discover.ts';
import { type Index, withIndex } from '../memory/open.ts';
import { adoptedFolders, type VanishedFolder, vanishedFolders } from '../moves/moves.ts';
import type { RecallOptions } from '../project/environment.ts';
import { isInside, relativePath } from '../project/paths.ts';
import { userSettingsPath } from '../project/settings.ts';
import { SOURCE_NAMES } from '../sources/names.ts';
import { oneLine, plural } from '../text/display.ts';
import { normalizeType } from '../text/spelling.ts';
import type { Command } from './command.ts';
import { allProblemLines, paragraphs, type Style } from './format.ts';
import { type CacheReport, cacheLine, cacheReport } from './warm.ts';

interface StoreReport {
  source: SourceName;
  status: 'ok' | 'partial' | 'failed' | 'absent' | 'off';
  count: number;
  places: Omit<Place, 'source'>[];
  /** What it holds that searches do not show, and why. */
  left_out: string[];
  /** How the agent's own settings make its history vanish or go unread. */
  advice: string[];
}

interface DoctorData extends Health {
  version: string;
  node: string;
  home: string;
  project: { root: string; git: boolean; worktrees: string[]; former_paths: string[] };
  settings: {
    path: string;
    files: string[];
    personal: boolean;
    redact: boolean;
    exclude_types: string[];
    exclude_projects: string[];
    exclude_history: string[];
    exclude_sessions: string[];
    exclude_ids: string[];
  };
  /** Folders that no longer exist, and whose sessions nothing shows to be this project's. */
  vanished: VanishedFolder[];
  /** The former folders that were found without a setting, as lines of `former_paths`. */
  adopted: string[];
  asking_sessions: string[];
  stores: StoreReport[];
  cache: CacheReport;
}

export const doctorCommand: Command<unknown, DoctorData> = {
  name: 'doctor',
  summary: 'show where memory was looked for, what was left out and why, and how to mend each fault',
  run: (_, options) => doctor(options),
  text: doctorText,
};

export const doctor = (options: RecallOptions): Promise<DoctorData> => withIndex(options, diagnose);

/** Everything that decides whether a memory is found. */
export function diagnose(index: Index): DoctorData {
  const { project, settings, environment, discovery, health } = index;
  const { personal, redact, excludeTypes } = settings;
  return {
    version: VERSION,
    node: process.versions.node,
    home: environment.home,
    project: {
      root: project.root,
      git: project.repository !== undefined,
      worktrees: project.roots.slice(1).filter((root) => !project.formerRoots.includes(root)),
      former_paths: project.formerRoots,
    },
    settings: {
      path: userSettingsPath(environment),
      files: index.settingsFiles,
      personal,
      redact,
      exclude_types: excludeTypes,
      exclude_projects: settings.excludeProjects,
      exclude_history: settings.excludeHistory,
      exclude_sessions: settings.excludeSessions,
      exclude_ids: settings.excludeIds,
    },
    vanished: vanishedFolders(index),
    adopted: adoptedFolders(index),
    asking_sessions: [...discovery.asking],
    stores: SOURCE_NAMES.map((source) => storeReport(index, source)),
    cache: cacheReport(index),
    ...health,
    warnings: [...health.warnings, ...findUnmatchedIds(index, index.corpus), ...findUnmatchedDocs(index)],
  };
}

function storeReport(index: Index, source: SourceName): StoreReport {
  const { health, settings, discovery } = index;
  const count = health.sources.find((each) => each.source === source)?.count;
  return {
    source,
    status: judgeStore(index, source, count !== undefined),
    count: count ?? 0,
    places: discovery.places.filter((place) => place.source === source).map(({ source: _, ...place }) => place),
    left_out: leftOut(index, source),
    advice: settings.off.includes(source) ? [] : adviceFor(source, index.environment),
  };
}

function judgeStore(index: Index, source: SourceName, wasRead: boolean): StoreReport['status'] {
  if (index.settings.off.includes(source)) return 'off';
  if (index.health.errors.some((error) => error.source === source)) return wasRead ? 'partial' : 'failed';
  if (hasUnread(index, source)) return 'partial';
  return wasRead ? 'ok' : 'absent';
}

function hasUnread({ corpus, discovery, isUnfinished }: Index, source: SourceName): boolean {
  if (!isUnfinished) return false;
  const current = new Set(
    corpus.units.flatMap(({ key, unit, record }) => (!record.isPartial && record.stamp === unit.stamp ? key : [])),
  );
  return discovery.units.some((each) => each.source === source && !current.has(each.key));
}

function leftOut({ corpus, settings, discovery }: Index, source: SourceName): string[] {
  const counts = new Map<string, number>();
  const add = (why: string, count = 1): void => void counts.set(why, (counts.get(why) ?? 0) + count);
  for (const unit of corpus.units.filter((each) => each.source === source)) {
    if (unit.record.withheld) add('personal (set "personal: true")', unit.record.withheld);
    for (const row of corpus.rowsOf(unit)) {
      const { type, session = '' } = corpus.facet(row);
      if (corpus.visibility[row] === BY_SESSION) {
        add(discovery.asking.has(session) ? 'of the asking session (use --session)' : 'copied from another session');
      } else if (corpus.visibility[row] === HIDDEN) {
        const isExcluded = settings.excludeTypes.includes(normalizeType(type));
        add(
          isExcluded
            ? `of type ${type} (see exclude_types)`
            : 'stored twice, taken back, or said in another repository',
        );
      }
    }
  }
  return [...counts].map(([why, count]) => `${plural(count, 'memory')}: ${why}`);
}

function doctorText(data: DoctorData, style: Style): string {
  const { project, settings, asking_sessions: asking, errors, warnings } = data;
  const fields = {
    Project: `${project.root}${project.git ? '' : ' (not a git repository)'}`,
    Worktrees: project.worktrees.join(', '),
    Formerly: project.former_paths.join(', '),
    Settings: settings.files.join(', ') || `defaults (there is no ${settings.path})`,
    Privacy: `personal memories ${settings.personal ? 'shown' : 'withheld'}; credentials in history ${settings.redact ? 'masked' : 'NOT masked'}`,
    Excluded: [
      ...settings.exclude_types,
      ...settings.exclude_projects,
      ...settings.exclude_history,
      ...settings.exclude_sessions,
      ...settings.exclude_ids,
    ]
      .filter((value) => !warnings.some(({ code, message }) => code === UNMATCHED && message.startsWith(`"${value}"`)))
      .join(', '),
    'Asked by': asking.map((session) => `session ${session}`).join(', '),
    Cache: cacheLine(data.cache),
  };
  const problemsOf = (source: SourceName | undefined): string[] =>
    allProblemLines(
      {
        errors: errors.filter((each) => each.source === source),
        warnings: warnings.filter((each) => each.source === source),
      },
      style,
    );
  const hasNothingToTell = ({ source, status, places, advice }: StoreReport): boolean =>
    status === 'absent' && places.every(isAbsent) && !advice.length && !problemsOf(source).length;
  // Someone for whom nothing was found needs to see every place.
  const absent = data.stores.some(({ count }) => count) ? data.stores.filter(hasNothingToTell) : [];
  const hasSkipped = data.stores.some(({ places }) => places.some(({ status }) => status === 'skipped'));
  const others = data.stores.filter((store) => !absent.includes(store)).sort(faultsThenLargest);
  return paragraphs(
    [
      style.bold(`memory-recall ${data.version} on Node ${data.node}`),
      ...Object.entries(fields).flatMap(([name, value]) => (value ? `  ${name.padEnd(11)}${oneLine(value)}` : [])),
      ...problemsOf(undefined).map((line) => `  ${line}`),
    ],
    ...others.map((store) => storeLines(store, problemsOf(store.source), data, style)),
    absentLines(absent, style),
    vanishedLines(data, style),
    [
      errors.length
        ? style.bad(`${plural(errors.length, 'fault')}: answers are partial.`)
        : data.coverage === 'partial'
          ? 'Not all that was found is indexed yet.'
          : `Everything that was found${hasSkipped ? ' and not skipped' : ''} can be read.`,
    ],
  );
}

const isAbsent = ({ status }: StoreReport['places'][number]): boolean => status === 'absent';
const isFaulty = ({ status }: StoreReport): boolean => status === 'failed' || status === 'partial';

const faultsThenLargest = (a: StoreReport, b: StoreReport): number =>
  Number(isFaulty(b)) - Number(isFaulty(a)) || b.count - a.count;

function absentLines(stores: StoreReport[], style: Style): string[] {
  if (stores.length === 0) return [];
  const names = stores.map(({ source }) => source).join(', ');
  return [style.dim(`Nothing for this project: ${names}. Add --json to see where each was looked for.`)];
}

const MOST_VANISHED = 20;

function vanishedLines({ vanished, settings }: DoctorData, style: Style): string[] {
  if (vanished.length === 0) return [];
  const more = vanished.length - MOST_VANISHED;
  return [
    style.bold('Sessions in folders that no longer exist'),
    `  They are not searched. If a folder held this project, put its line under former_paths in ${oneLine(settings.path)}:`,
    '  former_paths:',
    ...vanished
      .slice(0, MOST_VANISHED)
      .map(({ setting, sessions }) => `    ${oneLine(setting)}  # ${plural(sessions, 'session')}`),
    ...(more > 0 ? [`  The JSON form lists ${more} more.`] : []),
  ];
}

function storeLines(
  { source, status, count, places, left_out, advice }: StoreReport,
  problems: string[],
  data: DoctorData,
  style: Style,
): string[] {
  const verdict = {
    ok: plural(count, 'memory'),
    partial: `${plural(count, 'memory')}, but not all could be read`,
    failed: 'cannot be read',
    absent: 'nothing for this project',
    off: 'turned off in the settings',
  }[status];
  const shown = ({ path, detail }: StoreReport['places'][number]): string =>
    oneLine(shortPath(path, data) + (detail ? ` (${detail})` : ''));
  const absent = places.filter(isAbsent);
  const lines = [
    ...places.filter((place) => !isAbsent(place)).map((place) => `${place.status.padEnd(10)}${shown(place)}`),
    ...left_out.map((reason) => `left out  ${oneLine(reason)}`),
    ...advice.map((line) => `note      ${oneLine(line)}`),
    ...(absent.length ? [style.dim(`not there ${absent.map(shown).join(', ')}`)] : []),
    ...problems,
  ];
  return [`${style.bold(source)}: ${verdict}`, ...lines.map((line) => `  ${line}`)];
}

function shortPath(path: string, { project, home }: DoctorData): string {
  if (isInside(project.root, path)) return relativePath(project.root, path) || '.';
  return isInside(home, path) ? `~/${relativePath(home, path)}` : path;
}
