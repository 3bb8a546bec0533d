import type { CacheReport, DoctorData, StoreReport } from '../browse/doctor.ts';
import type { SourceName } from '../contract/memory.ts';
import type { IndexData } from '../operations/upkeep.ts';
import { isInside, relativePath } from '../project/paths.ts';
import { oneLine, plural } from '../text/display.ts';
import { allProblemLines, paragraphs, problemLines, sourcesLine } from './memory.ts';
import type { Style } from './style.ts';

function cacheLine({ path, bytes, segments }: CacheReport): string {
  if (!path) return 'none; everything is read on each call';
  const size = bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
  return `${oneLine(path)} (${size} in ${plural(segments, 'segment')}; safe to delete)`;
}

export const indexText = (data: IndexData, style: Style): string =>
  paragraphs(
    [`Read ${data.read} of ${data.units} files and sessions.`, sourcesLine(data), `Cache: ${cacheLine(data.cache)}`],
    problemLines(data, style),
  );

export function doctorText(data: DoctorData, style: Style): string {
  const { project, settings, asking_sessions: asking, errors, warnings } = data;
  const fields = {
    Project: `${project.root}${project.git ? '' : ' (not a git repository)'}`,
    Worktrees: project.worktrees.join(', '),
    Formerly: project.former_paths.join(', '),
    Settings: settings.files.join(', ') || `defaults (there is no ${settings.path})`,
    Privacy: `personal memories ${settings.personal ? 'shown' : 'withheld'}; credentials in history ${settings.redact ? 'masked' : 'NOT masked'}`,
    Excluded: [...settings.exclude_types, ...settings.exclude_projects, ...settings.exclude_sessions].join(', '),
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
  return paragraphs(
    [
      style.bold(`memory-recall ${data.version} on Node ${data.node}`),
      ...Object.entries(fields).flatMap(([name, value]) => (value ? `  ${name.padEnd(11)}${oneLine(value)}` : [])),
      ...problemsOf(undefined).map((line) => `  ${line}`),
    ],
    ...data.stores.map((store) => storeLines(store, problemsOf(store.source), data, style)),
    adoptedLines(data, style),
    vanishedLines(data, style),
    [
      errors.length
        ? style.bad(`${plural(errors.length, 'fault')}: answers are partial.`)
        : data.coverage === 'partial'
          ? 'Not all that was found is indexed yet.'
          : 'Everything that was found can be read.',
    ],
  );
}

const MOST_VANISHED = 20;

function adoptedLines({ adopted, settings }: DoctorData, style: Style): string[] {
  if (adopted.length === 0) return [];
  return [
    style.bold('Former folders that were found from their logs'),
    `  They are searched until an agent deletes those logs. To keep them, put this in ${oneLine(settings.path)}:`,
    '  former_paths:',
    ...adopted.slice(0, MOST_VANISHED).map((setting) => `    ${oneLine(setting)}`),
  ];
}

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
  const absent = places.filter((place) => place.status === 'absent');
  const lines = [
    ...places.filter((place) => place.status !== 'absent').map((place) => `${place.status.padEnd(10)}${shown(place)}`),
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
