import { isSubagentHeader } from '../../agents/codex/header.ts';
import { RecallError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Git } from '../../project/git.ts';
import { parseFields } from '../../readers/jsonl/fields.ts';
import { type LineCounts, listWarnings } from '../../readers/jsonl/tally.ts';
import type { Anchor } from '../../sessions/edited-paths.ts';
import { unknownFormatWarning } from '../../sessions/format-check.ts';
import type { Batch, Entry, Scan } from '../source.ts';
import type { StoredSession } from './catalog.ts';
import { findAnchor, translateDirectory } from './directories.ts';
import { FORMATS, type TranscriptFormat } from './formats.ts';
import { readBlobs } from './objects.ts';
import { pickFromRecords, readRecords } from './records.ts';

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

  const anchor = findAnchor(native, parseFields(String(metadata)) ?? {});
  const reader = format.start({ id, created, anchor })(place);
  const tally: LineCounts = { read: 0, broken: 0, long: 0 };
  for (const [record, line] of readRecords(transcript, tally)) reader.add(record, line);
  const { entries, provisional = [], warnings = [], ...marks } = reader.take(true);
  return {
    ...marks,
    entries: toLocalEntries([...entries, ...provisional], id, anchor, scan),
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
