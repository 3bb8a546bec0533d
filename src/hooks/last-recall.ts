import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { REPORT_OPENING } from '../contract/marks.ts';

/** A report that lies further back than this is no longer recent. */
const TAIL_BYTES = 512 * 1024;
// Every host logs the report inside a JSON string, so the line ends at an escaped line feed.
const OBJECTIVE = new RegExp(String.raw`${REPORT_OPENING}.{0,100}?Objective: (.{1,1000}?)\\n`, 'g');

/** The objective of the latest report in a session's log, or '' if the log shows no recent one. */
export function lastRecalledObjective(transcript: string | undefined): string {
  try {
    return transcript ? ([...readTail(transcript).matchAll(OBJECTIVE)].at(-1)?.[1] ?? '') : '';
  } catch {
    // A host creates the log only after the first prompt.
    return '';
  }
}

function readTail(path: string): string {
  const stats = statSync(path);
  if (!stats.isFile()) return '';
  const tail = Buffer.allocUnsafe(Math.min(stats.size, TAIL_BYTES));
  const file = openSync(path, 'r');
  try {
    return tail.toString('utf8', 0, readSync(file, tail, 0, tail.length, stats.size - tail.length));
  } finally {
    closeSync(file);
  }
}
