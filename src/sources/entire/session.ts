import { join, posix } from 'node:path';
import { isSubagentHeader } from '../../agents/codex/rollouts.ts';
import { RecallError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { findExclusion } from '../../exclusions/exclusions.ts';
import type { Git } from '../../project/git.ts';
import { asArray, asFields, asString, type Fields, parseFields } from '../../readers/jsonl/fields.ts';
import { splitLines } from '../../readers/jsonl/lines.ts';
import { type LineCounts, listWarnings, skipLine } from '../../readers/jsonl/tally.ts';
import { unknownFormatWarning } from '../../sessions/format-check.ts';
import { type Anchor, pathInRepository } from '../../sessions/session.ts';
import type { Batch, Entry, Scan } from '../source.ts';
import type { StoredSession } from './catalog.ts';
import { FORMATS, type TranscriptFormat } from './formats.ts';
import { readBlobs } from './objects.ts';

/** The turns of a stored session: from the agent's own transcript or, if its format is unknown, from Entire's form of it. */
export async function readStoredSession(git: Git, session: StoredSession, path: string, scan: Scan): Promise<Batch> {
  const { id, created } = session;
  const place = `Entire's session ${id} in ${path}`;
  if (session.size > LIMITS.jsonBytes) {
    const message = `${place} is larger than ${LIMITS.jsonBytes / 2 ** 20} MB, so it was not read. List it under exclude_sessions.`;
    throw new RecallError('LIMIT_EXCEEDED', message, { path, bytes: session.size, limit: LIMITS.jsonBytes });
  }
  const [metadata, ...native] = await collect(readBlobs(git, [session.metadata, ...session.native]));
  const transcript = findFormat(native) ? native : await collect(readBlobs(git, session.uniform));
  const format = findFormat(transcript);
  if (!format) return { entries: [], warnings: session.size > 0 ? [unknownFormatWarning(path, place)] : [] };
  // Whoever turns an agent off does not want its sessions by another road.
  if (scan.settings.off.includes(format.source)) return { entries: [] };
  // Entire stores Codex's subagents as sessions of their own.
  if (pickFromRecords(native, isSubagentHeader)) return { entries: [] };

  const checkpoint = parseFields(String(metadata)) ?? {};
  const anchor = findAnchor(native, checkpoint);
  const reader = format.start({ id, created, anchor })(place);
  const tally: LineCounts = { read: 0, broken: 0, long: 0 };
  for (const [record, line] of readRecords(transcript, tally)) reader.add(record, line);
  const { entries, provisional = [], warnings = [], ...marks } = reader.take(true);
  return {
    ...marks,
    entries: toLocalEntries([...entries, ...provisional], id, anchor, scan).map((entry) => ({
      ...entry,
      branch: entry.branch ?? asString(checkpoint.branch),
    })),
    warnings: [...warnings, ...listWarnings(place, tally)].map((warning) => ({ ...warning, path })),
  };
}

const findFormat = (blobs: Buffer[]): TranscriptFormat | undefined =>
  pickFromRecords(blobs, (record) => FORMATS.find(({ isShownBy }) => isShownBy(record)));

async function collect(blobs: AsyncIterable<Buffer>): Promise<Buffer[]> {
  const all: Buffer[] = [];
  for await (const blob of blobs) all.push(blob);
  return all;
}

// No file holds the transcript, so its lines would point nowhere.
function toLocalEntries(entries: Entry[], session: string, anchor: Anchor | undefined, scan: Scan): Entry[] {
  const written = new Set(entries.map(({ directory }) => directory));
  const here = new Map([...written].map((each) => [each, each && anchor && translateDirectory(each, anchor, scan)]));
  return entries.map(({ line: _, ...entry }) => ({ ...entry, session, directory: here.get(entry.directory) }));
}

/** The records of a transcript, each with its line. Whatever its name says, a blob can be one JSON document. */
function* readRecords(blobs: Buffer[], tally?: LineCounts): Generator<[record: Fields, line: number]> {
  let line = 0;
  for (const bytes of blobs) {
    const document = /^\s*\{\r?\n/.test(bytes.toString('latin1', 0, 100)) && parseFields(bytes.toString());
    if (document) yield [document, ++line];
    for (const [text] of document ? [] : splitLines([{ bytes }])) {
      const record = parseFields(text ?? '');
      line++;
      if (record) yield [record, line];
      else if (tally) skipLine(tally, text, line);
    }
  }
}

/** The first answer that `pick` gives for a record. */
function pickFromRecords<T>(blobs: Buffer[], pick: (record: Fields) => T | undefined): T | undefined {
  for (const [record] of readRecords(blobs)) {
    const picked = pick(record);
    if (picked !== undefined) return picked;
  }
  return undefined;
}

// A stored session's paths are those of the machine on which it ran. This ties them to the repository here.

const [MOST_FILES, MOST_LEVELS] = [3, 8];

const pickDirectory = ({ cwd, payload, data, info }: Fields): string | undefined =>
  asString(cwd ?? asFields(payload).cwd ?? asFields(asFields(data).context).cwd ?? asFields(info).directory);

/**
 * Where a session began, and the way there from the top of the repository. The checkpoint lists the changed files from
 * the top, so the top is the folder under which the transcript names one of them. If none is named, it began at the top.
 */
function findAnchor(transcript: Buffer[], metadata: Fields): Anchor | undefined {
  const directory = pickFromRecords(transcript, pickDirectory);
  if (!directory) return undefined;
  const files = asArray(metadata.files_touched)
    .flatMap((file) => asString(file) ?? [])
    .slice(0, MOST_FILES);
  const names = directory.split(/[/\\]/);
  const spell = (path: string): string => (directory.includes('\\') ? path.replaceAll('/', '\\\\') : path);
  for (let depth = names.length; depth > Math.max(1, names.length - MOST_LEVELS); depth--) {
    const paths = files.map((file) => spell([...names.slice(0, depth), file].join('/')));
    if (paths.some((path) => transcript.some((bytes) => bytes.includes(path))))
      return { directory, fromRoot: names.slice(depth).join('/') };
  }
  return { directory, fromRoot: '' };
}

/** The folder here that stands for a turn's working directory. One outside the repository, or excluded, stays as it is. */
function translateDirectory(directory: string, anchor: Anchor, { project, settings }: Scan): string {
  const inside = pathInRepository('file', directory, anchor);
  if (inside === undefined || findExclusion(settings, directory)) return directory;
  return join(project.mainRoot, posix.dirname(inside));
}
