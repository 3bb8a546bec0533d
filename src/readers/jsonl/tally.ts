import { RecallError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Warning } from '../../contract/memory.ts';
import { plural } from '../../text/display.ts';
import type { Stop } from './chunks.ts';

/** How a file's lines fared. Blank ones are not counted. */
export interface LineCounts {
  read: number;
  broken: number;
  long: number;
  /** The number of the first line that was skipped. */
  first?: number;
  /** The number of the first line that was read though it is not UTF-8. */
  firstNotUtf8?: number;
}

const LINE_LIMIT = `${LIMITS.lineBytes / 2 ** 20} MB`;

/** Counts a line that holds no record. `text` is missing for one over the limit. */
export function skipLine(tally: LineCounts, text: string | undefined, line: number): void {
  if (text?.trim() === '') return;
  tally[text === undefined ? 'long' : 'broken']++;
  tally.first ??= line;
}

function describeSkips({ broken, long }: LineCounts): string {
  const found = [broken > 0 && `${broken} cut short or not a JSON object`, long > 0 && `${long} over ${LINE_LIMIT}`];
  return found.filter(Boolean).join(', ');
}

/** At most one warning for all that was skipped in a file, and one for its encoding. */
export const listWarnings = (path: string, tally: LineCounts, stop?: Stop): Warning[] => [
  ...warnOfSkips(path, tally, stop),
  ...warnOfEncoding(path, tally),
];

function warnOfEncoding(path: string, { firstNotUtf8: line }: LineCounts): Warning[] {
  const message = `${path} is not valid UTF-8 (first at line ${line}), so some letters are lost. Save it as UTF-8.`;
  return line ? [{ code: 'encoding', message, path }] : [];
}

function warnOfSkips(path: string, tally: LineCounts, stop?: Stop): Warning[] {
  const count = tally.broken + tally.long;
  if (count === 0 && !stop) return [];
  const lines = count > 0 && `${plural(count, 'line')} (${describeSkips(tally)}; first at line ${tally.first})`;
  const skipped = [lines, stop && `the end (${stop.reason})`].filter(Boolean).join(' and ');
  const message = `Skipped ${skipped} of ${path}. The other lines were read.`;
  return [{ code: 'lines_skipped', message, path, count: Math.max(count, 1) }];
}

/** Throws if a file has content and not one record. */
export function requireRecords(path: string, tally: LineCounts, stop?: Stop): void {
  const damage = stop && !stop.unfinished ? stop.reason : describeSkips(tally);
  if (tally.read > 0 || !damage) return;
  const code = tally.long > 0 && tally.broken === 0 ? 'LIMIT_EXCEEDED' : 'STORE_ERROR';
  const remedy = 'Mend it to hold one JSON object a line in UTF-8, restore it from a backup, or move it away.';
  throw new RecallError(code, `No line of ${path} can be read (${damage}). ${remedy}`, { path });
}
