import { RecallError } from '../contract/errors.ts';
import {
  type Health,
  isAboutDamagedLines,
  type SourceName,
  type StoreError,
  type Warning,
} from '../contract/memory.ts';
import type { Corpus } from '../index/corpus.ts';
import { countRows } from '../index/totals.ts';
import type { Environment } from '../project/environment.ts';
import { userSettingsPath } from '../project/settings.ts';
import { SOURCE_NAMES } from '../sources/names.ts';

/** The code of the warning that indexing ran out of time. */
export const UNFINISHED = 'indexing_unfinished';

export const findUnfinished = (warnings: Warning[]): Warning | undefined =>
  warnings.find(({ code }) => code === UNFINISHED);

/** With no unit left unread, it is the survey of strays that ran out of time. */
export function describeUnfinished(unread: number, total: number): Warning {
  const left = unread ? `${unread} of ${total} files and sessions` : 'sessions from folders that no longer exist';
  const message = `Indexing ran out of time, so ${left} were not searched. The next call goes on with them, and "recall index" reads them all.`;
  return { code: UNFINISHED, message, ...(unread ? { count: unread } : {}) };
}

/** The error for a memory or session that is not found while indexing is `unfinished`. */
export const notIndexedError = (subject: string, unfinished: Warning, details: RecallError['details']): RecallError =>
  new RecallError('STORE_BUSY', `${subject} is not among what is indexed so far. ${unfinished.message}`, details);

/** What an answer says about the stores behind it. */
export function assessHealth(
  corpus: Corpus,
  errors: StoreError[],
  warnings: Warning[],
  environment: Environment,
): Health {
  const counts = new Map<SourceName, number>();
  const ofUnits: Warning[] = [];
  let withheld = 0;
  for (const unit of corpus.units) {
    const { source, record } = unit;
    counts.set(source, (counts.get(source) ?? 0) + countRows(corpus.sumVisible(unit)));
    withheld += record.withheld ?? 0;
    if (record.warnings) for (const warning of record.warnings) ofUnits.push({ ...warning, source });
  }
  return {
    sources: SOURCE_NAMES.filter((source) => counts.has(source)).map((source) => ({
      source,
      count: counts.get(source) ?? 0,
    })),
    coverage: errors.length || findUnfinished(warnings) ? 'partial' : 'complete',
    errors: distinct(errors),
    warnings: distinct([...(withheld ? [withheldWarning(withheld, environment)] : []), ...warnings, ...ofUnits]).sort(
      (a, b) => rankWarning(a) - rankWarning(b),
    ),
  };
}

// A list that is cut keeps its first warnings.
const rankWarning = (warning: Warning): number =>
  warning.code === UNFINISHED ? -1 : Number(isAboutDamagedLines(warning));

// A database that fails does so once for each of its sessions.
const distinct = <T extends Warning>(problems: T[]): T[] => [
  ...new Map(problems.map((problem) => [`${problem.source} ${problem.message}`, problem])).values(),
];

function withheldWarning(count: number, environment: Environment): Warning {
  const subject = count === 1 ? '1 personal memory is' : `${count} personal memories are`;
  const message = `${subject} withheld. The user can allow them with "personal: true" in ${userSettingsPath(environment)}.`;
  return { code: 'personal_withheld', message, count };
}

/** Fails the call if stores exist and none could be read. An item that is merely too large is no such store. */
export function requireReadable({ sources, errors, warnings }: Health): void {
  const [first, ...others] = errors.filter(({ code }) => code !== 'LIMIT_EXCEEDED');
  if (!first || sources.length || findUnfinished(warnings)) return;
  const code = others.every((error) => error.code === first.code) ? first.code : 'STORE_ERROR';
  const more = others.length ? ` (${others.length} more; run recall doctor.)` : '';
  throw new RecallError(code, `No store could be read. ${first.message}${more}`, { errors });
}

/** The same with at most `most` errors and warnings each, and a count of the others. `doctor` lists them all. */
export function limitProblems(health: Health, most: number): Health {
  const [errors, warnings] = [health.errors.slice(0, most), health.warnings.slice(0, most)];
  const [moreErrors, moreWarnings] = [health.errors.length - errors.length, health.warnings.length - warnings.length];
  if (!moreErrors && !moreWarnings) return health;
  const message = `Not shown: ${moreErrors} errors and ${moreWarnings} warnings. Run recall doctor to see them.`;
  return { ...health, errors, warnings: [...warnings, { code: 'more', message, count: moreErrors + moreWarnings }] };
}
