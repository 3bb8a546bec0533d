import { basename, dirname, join } from 'node:path';
import { quietStat } from '../../project/paths.ts';
import { makeId } from '../../readers/files.ts';
import { asString, asTime } from '../../readers/jsonl/fields.ts';
import { markdownUnit, readText } from '../../readers/markdown/unit.ts';
import { findFile, findMarkdown, type MarkdownFile } from '../../readers/markdown/walk.ts';
import { stampOf } from '../../readers/stamps.ts';
import { withoutReport } from '../../sessions/earlier-recalls.ts';
import type { Wanted } from '../../sessions/store.ts';
import type { Entry, Scan } from '../../sources/source.ts';
import { plural } from '../../text/display.ts';
import { countLines } from '../../text/lines.ts';
import { EVERYWHERE } from './applies-to.ts';
import { addHandbook, addSummary, type FactList, type Handbook, openHandbook } from './handbook.ts';

/** Adds the memories that apply here. `raw_memories.md` is only the input from which the others were made. */
export function addMemories(scan: Scan, home: string, wanted: Wanted): void {
  const usual = join(home, 'memories');
  const folders = [usual, join(home, 'memories_v2')].filter((folder) => quietStat(folder));
  if (folders.length === 0) scan.looked(usual, 'absent');
  const added: Added = { facts: [], threads: new Set() };
  for (const folder of folders) addFolder(scan, folder, wanted, added);
}

/** Codex can write the same memories to both of its folders. The second gives only what the first lacks. */
interface Added {
  facts: FactList[];
  threads: Set<string>;
}

function addFolder(scan: Scan, folder: string, wanted: Wanted, added: Added): void {
  const handbook = openHandbook(scan, folder, wanted);
  if (handbook) added.facts.push(...addHandbook(scan, handbook, added.facts));
  const summary = findFile(scan, join(folder, 'memory_summary.md'));
  if (summary) added.facts.push(addSummary(scan, summary, [...added.facts]));
  const threads = findMarkdown(scan, join(folder, 'rollout_summaries')).map((file) =>
    addThreadSummary(scan, file, wanted, added.threads),
  );
  const skills = findMarkdown(scan, join(folder, 'skills'))
    .filter(({ path }) => basename(path) === 'SKILL.md')
    .map((file) => addWhole(scan, file, { type: 'procedure' }, skillDirectory(file, handbook)));
  // A note asks Codex to add, correct or forget something, so it may hold the very thing that was to be forgotten.
  const notes = findMarkdown(scan, join(folder, 'extensions', 'ad_hoc', 'notes')).map((file) =>
    addWhole(scan, file, { type: 'fact', personal: true }, EVERYWHERE),
  );
  const groups = handbook?.groups.map(({ directory }) => directory !== undefined) ?? [];
  const shares = [
    describeShare(groups, 'task group'),
    describeShare(threads, 'thread summary file'),
    describeShare(skills, 'skill'),
    describeShare(notes, 'note'),
  ];
  const detail = [...shares, summary && 'the summary'].filter(Boolean).join(', ');
  scan.looked(folder, detail ? 'found' : 'absent', detail && `for this project: ${detail}`);
}

const describeShare = (taken: boolean[], noun: string): string =>
  taken.length > 0 ? `${taken.filter(Boolean).length} of ${plural(taken.length, noun)}` : '';

// A skill names no directory, so it goes with the task groups that point to it, if any does.
function skillDirectory({ path }: MarkdownFile, handbook: Handbook | undefined): string | undefined {
  const groups = handbook?.groups.filter(({ skills }) => skills.includes(basename(dirname(path)))) ?? [];
  return groups.length === 0 ? EVERYWHERE : groups.find(({ directory }) => directory !== undefined)?.directory;
}

function addWhole(
  scan: Scan,
  file: MarkdownFile,
  marks: Pick<Entry, 'type' | 'personal'>,
  directory: string | undefined,
): boolean {
  if (directory === undefined) return false;
  const scope = directory === EVERYWHERE ? 'global' : 'project';
  const details = { key: `${file.path} ${scope}`, store: dirname(file.path), directory: directory || undefined };
  const unit = markdownUnit(file, details, ({ body, line, fields }): Entry[] => {
    const names = { title: asString(fields.name), keywords: asString(fields.description) };
    const place = { line, spansLines: true, time: Math.floor(file.stats.mtimeMs) };
    return body
      ? [{ id: makeId('codex', file.path), kind: 'memory', ...marks, scope, content: body, ...names, ...place }]
      : [];
  });
  scan.add(unit);
  return true;
}

const HEADER = /^\s*(?:[a-z_]{1,40}:.*(?:\n|$)){0,20}\s*/;

/**
 * Adds the summary of one thread as a digest, if its directory is asked for, and says whether it is.
 * `added` names the threads that have a digest already, each with the time up to which it goes.
 */
function addThreadSummary(scan: Scan, file: MarkdownFile, wanted: Wanted, added: Set<string>): boolean {
  try {
    const [cwd, thread, time] = scan.cached(file.path, stampOf(file.stats), () => {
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
