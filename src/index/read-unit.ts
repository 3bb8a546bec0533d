import { setImmediate } from 'node:timers/promises';
import { type Openings, Sketcher } from '../sessions/authorship.ts';
import { type Batch, CannotResume, type Entry } from '../sources/source.ts';
import type { Appender } from './appender.ts';
import { countRecordRows, type Span, type UnitRecord } from './cache/manifest.ts';
import type { FoundUnit } from './corpus.ts';
import { hideInTitle, hidePrivateText, isMaskedSource, Masker, opensPrivately } from './hider.ts';
import { makeRows, type Row } from './row.ts';

/** Reads what is new in a unit. Gives its record after each batch, and at last when it is whole. */
export async function* readUnit(
  found: FoundUnit,
  earlier: UnitRecord | undefined,
  appender: Appender,
  openings: Openings,
): AsyncGenerator<UnitRecord> {
  const { unit } = found;
  const nothingRead: UnitRecord = { stamp: unit.stamp, spans: [] };
  try {
    const canResume = earlier?.cursor !== undefined && unit.canResume?.(JSON.parse(earlier.cursor)) === true;
    yield* readOn(found, canResume ? withoutProvisional(earlier) : nothingRead, appender, openings);
  } catch (error) {
    if (!(error instanceof CannotResume)) throw error;
    yield* readOn(found, nothingRead, appender, openings);
  }
}

async function* readOn(
  { unit, source, findForgotten }: FoundUnit,
  from: UnitRecord,
  appender: Appender,
  openings: Openings,
): AsyncGenerator<UnitRecord> {
  let record: UnitRecord = { ...from, stamp: unit.stamp };
  for await (const batch of unit.read(record.cursor && JSON.parse(record.cursor))) {
    const masker = appender.privacy.redact && isMaskedSource(source) ? new Masker(record.isSecretAsked) : undefined;
    record = await addBatch(record, batch, appender, new Sketcher(openings, record.sketch), masker, findForgotten);
    yield record;
  }
  yield { ...record, isPartial: undefined };
}

function withoutProvisional(record: UnitRecord): UnitRecord {
  let left = countRecordRows(record) - (record.provisionalRows ?? 0);
  const spans = record.spans.flatMap(([segment, start, count]): Span[] => {
    const kept = Math.min(count, left);
    left -= kept;
    return kept > 0 ? [[segment, start, kept]] : [];
  });
  return { ...record, spans, provisionalRows: undefined, totals: undefined, sharesIds: undefined };
}

async function addBatch(
  record: UnitRecord,
  batch: Batch,
  appender: Appender,
  sketcher: Sketcher,
  masker: Masker | undefined,
  findForgotten: FoundUnit['findForgotten'],
): Promise<UnitRecord> {
  const { title, warnings, cursor, compactedAt = record.compactedAt, withdrawn = record.withdrawn } = batch;
  const prepare = (entry: Entry): Entry => {
    const taken = sketcher.take(hidePrivateText(entry));
    return masker?.take(taken) ?? taken;
  };
  const isTitlePrivate = record.sketch || record.forgotten ? record.isTitlePrivate : opensPrivately(batch);
  const next: UnitRecord = {
    stamp: record.stamp,
    isPartial: true,
    spans: [...record.spans],
    title: isTitlePrivate ? undefined : ((title && hideInTitle(title, masker !== undefined)) ?? record.title),
    isTitlePrivate,
    warnings: warnings?.length ? warnings : undefined,
    withdrawn: withdrawn?.length ? withdrawn : undefined,
    withheld: record.withheld,
    forgotten: record.forgotten,
    compactedAt,
    isHeadless: record.isHeadless ?? batch.isHeadless,
    cursor: JSON.stringify(cursor),
  };
  await addEntries(next, batch.entries.map(prepare), appender, findForgotten);
  next.isSecretAsked = masker?.isSecretAsked || undefined;
  const finalRows = countRecordRows(next);
  await addEntries(next, batch.provisional?.map(prepare) ?? [], appender, findForgotten);
  return { ...next, sketch: sketcher.sketch, provisionalRows: countRecordRows(next) - finalRows || undefined };
}

/** One batch may be a whole session. After this long it lets timers run, so that a hook can give up in time. */
const BUSY_MS = 50;

async function addEntries(
  record: UnitRecord,
  entries: Entry[],
  appender: Appender,
  findForgotten: FoundUnit['findForgotten'],
): Promise<void> {
  const { personal } = appender.privacy;
  let step = 0;
  let opening: Entry | undefined;
  let pauseAt = Date.now() + BUSY_MS;
  for (const entry of entries) {
    if (Date.now() > pauseAt) {
      await setImmediate();
      pauseAt = Date.now() + BUSY_MS;
    }
    if (entry.personal && !personal) {
      record.withheld = (record.withheld ?? 0) + 1;
      continue;
    }
    if (!entry.continuesExchange) [step, opening] = [0, entry];
    // Where the turn that opened an exchange is forgotten, the next one holds what the exchange changed.
    const links = step === 0 && opening && { files: opening.files, madeCommits: opening.madeCommits };
    const made = await makeRows(links ? { ...entry, ...links } : entry, step);
    const rows = findForgotten ? withoutForgotten(made, record, findForgotten) : made;
    for (const row of rows) appender.add(row, record.spans);
    step += rows.length;
  }
}

// The pieces that stay close ranks.
function withoutForgotten(rows: Row[], record: UnitRecord, find: (row: Row) => string | undefined): Row[] {
  const ids = rows.map(find);
  if (!ids.some(Boolean)) return rows;
  record.forgotten = [...new Set([...(record.forgotten ?? []), ...ids.filter((id) => id !== undefined)])];
  record.title = undefined;
  record.isTitlePrivate = true;
  const first = rows[0]?.step ?? 0;
  return rows.filter((_, at) => !ids[at]).map((row, at) => ({ ...row, piece: at + 1, step: first + at }));
}
