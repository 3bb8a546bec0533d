import { basename } from 'node:path';
import { cacheKey, makeId, stampOf } from '../../readers/files.ts';
import { asTime } from '../../readers/jsonl/fields.ts';
import { markdownUnit, readText } from '../../readers/markdown/unit.ts';
import type { MarkdownFile } from '../../readers/markdown/walk.ts';
import { withoutReport } from '../../sessions/earlier-recalls.ts';
import type { Wanted } from '../../sessions/wanted.ts';
import type { Entry, Scan } from '../../sources/source.ts';
import { countLines } from '../../text/lines.ts';

const HEADER = /^\s*(?:[a-z_]{1,40}:.*(?:\n|$)){0,20}\s*/;

/**
 * Adds the summary of one thread as a digest, if its directory is asked for, and says whether it is.
 * `added` names the threads that have a digest already, each with the time up to which it goes.
 */
export function addThreadSummary(scan: Scan, file: MarkdownFile, wanted: Wanted, added: Set<string>): boolean {
  try {
    const [cwd, thread, time] = scan.cached(cacheKey(file.path, file.stats), stampOf(file.stats), () => {
      const text = readText(file.path);
      return ['cwd', 'thread_id', 'updated_at'].map((key) => headerValue(text, key) ?? '');
    });
    if (!(cwd ? wanted(cwd) : scan.allProjects)) return false;
    if (thread && added.has(`${thread} ${time}`)) return true;
    added.add(`${thread} ${time}`);
    scan.add(markdownUnit(file, { directory: cwd || undefined }, ({ text }) => readDigests(file, text)));
  } catch (error) {
    scan.fail(file.path, error);
  }
  return true;
}

// The file opens with bare `key: value` lines, with no fence around them.
const extractHeader = (text: string): string => HEADER.exec(text)?.[0] ?? '';

function headerValue(text: string, key: string): string | undefined {
  const lines = extractHeader(text).split('\n');
  return (
    lines
      .find((line) => line.startsWith(`${key}:`))
      ?.slice(key.length + 1)
      .trim() || undefined
  );
}

function readDigests({ path, stats }: MarkdownFile, text: string): Entry[] {
  const start = extractHeader(text).length;
  const content = withoutReport(text.slice(start)).trim();
  const digest: Entry = {
    id: makeId('codex', 'thread', basename(path)),
    kind: 'digest',
    type: 'summary',
    scope: 'session',
    content,
    session: headerValue(text, 'thread_id'),
    time: asTime(headerValue(text, 'updated_at')) ?? Math.floor(stats.mtimeMs),
    line: countLines(text, 0, start) + 1,
    spansLines: true,
  };
  return content ? [digest] : [];
}
