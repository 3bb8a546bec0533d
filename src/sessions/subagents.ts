// What a subagent did belongs to the exchange that started it: its edits, its commits, its failures and its report.

import { isBug, messageOf } from '../contract/errors.ts';
import type { Warning } from '../contract/memory.ts';
import type { Batch, Entry, Unit } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import { isRecallWorker } from './earlier-recalls.ts';
import { splitExchanges } from './exchange.ts';

interface Cursor {
  inner: unknown;
  /** Stands for the subagents' logs as they were. */
  mark: string;
}

/** A report is looked for in the parent's log by this many of its first characters. */
const COMPARED_CHARACTERS = 200;

/** A session's unit, with the work of its subagents. It is read from its start whenever one of their logs changes. */
export function withSubagents(unit: Unit, subagents: Unit[]): Unit {
  if (subagents.length === 0) return unit;
  const mark = shortHash(...subagents.map(({ stamp }) => stamp));

  async function* read(cursor?: Cursor): AsyncGenerator<Batch<Cursor>> {
    const { entries, provisional = [], warnings = [], cursor: inner, ...marks } = await readWhole(unit, cursor?.inner);
    const own = [...entries, ...provisional];
    const [closed, open] = [splitExchanges(entries), splitExchanges(provisional)];
    const exchanges = [...closed, ...open];
    const ids = new Set(own.map(({ id }) => id));
    const heard = own.flatMap(({ role, content }) => (role === 'finding' ? wordsOf(content) : []));
    let canResume = inner !== undefined;
    for (const subagent of subagents) {
      const { created = Number.POSITIVE_INFINITY } = subagent;
      const started = exchanges.findLast(([first]) => (first?.time ?? 0) <= created);
      const exchange = started ?? (cursor ? undefined : exchanges[0]);
      const work = exchange && (await readWork(subagent, ids, own).catch(noteUnread(subagent, warnings)));
      if (!work) continue;
      const { report } = work;
      const opening = wordsOf(report?.content ?? '').slice(0, COMPARED_CHARACTERS);
      const isUnheard = report !== undefined && !heard.some((finding) => finding.includes(opening));
      addWork(exchange, work, isUnheard ? [{ ...report, type: 'finding', role: 'finding' }] : []);
      // The report may yet arrive, and a fork's copies are known only beside all that it copied.
      if (isUnheard || work.isFork) canResume = false;
    }
    yield {
      ...marks,
      warnings,
      entries: closed.flat(),
      provisional: open.flat(),
      cursor: canResume ? { inner, mark } : undefined,
    };
  }

  const canResume = (cursor: Cursor): boolean => cursor.mark === mark && unit.canResume?.(cursor.inner) === true;
  return { ...unit, stamp: unit.stamp + mark, read, canResume };
}

async function readWhole(unit: Unit, cursor?: unknown): Promise<Batch> {
  let whole: Batch = { entries: [] };
  for await (const batch of unit.read(cursor)) whole = { ...batch, entries: whole.entries.concat(batch.entries) };
  return whole;
}

// A subagent's log that cannot be read must not cost the session's own.
const noteUnread =
  ({ path }: Unit, warnings: Warning[]) =>
  (error: unknown): undefined => {
    if (isBug(error)) throw error;
    warnings.push({ code: 'file_skipped', message: `Skipped a subagent's log. ${messageOf(error)}`, path });
  };

// Agents escape and indent a report in different ways when they pass it on.
const wordsOf = (text: string): string => text.replace(/&\w+;|[^\p{L}\d]+/gu, '');

interface Work extends Required<Pick<Entry, 'files' | 'madeCommits'>> {
  errors: Entry[];
  report: Entry | undefined;
  /** Its log starts with a copy of the parent's. */
  isFork: boolean;
}

/** What a subagent did, or nothing if it is a recall worker. */
async function readWork(subagent: Unit, parentIds: Set<string>, parent: Entry[]): Promise<Work | undefined> {
  const { entries, provisional = [], endsInRecall } = await readWhole(subagent);
  const all = [...entries, ...provisional];
  const own = all.filter(({ id }) => !parentIds.has(id));
  if (endsInRecall || isRecallWorker({ task: own.find(({ type }) => type === 'user')?.content })) return undefined;
  const isFork = own.length < all.length;
  const copied = new Set(isFork ? parent.flatMap(({ files = [] }) => files) : []);
  const last = own.at(-1);
  return {
    files: all.flatMap(({ id, files = [] }) => files.filter((file) => !(parentIds.has(id) && copied.has(file)))),
    madeCommits: own.flatMap(({ madeCommits = [] }) => madeCommits),
    errors: own.filter(({ role }) => role === 'error'),
    // One that was stopped ends in the middle of its work.
    report: last?.role === 'reply' ? last : undefined,
    isFork,
  };
}

// The turns go before the closing reply, and take the place in the parent's log of the turn before them.
function addWork(exchange: Entry[], { files, madeCommits, errors }: Work, reports: Entry[]): void {
  const [first] = exchange;
  if (!first) return;
  exchange[0] = {
    ...first,
    files: [...new Set([...(first.files ?? []), ...files])],
    madeCommits: [...(first.madeCommits ?? []), ...madeCommits],
  };
  const at = exchange.length > 1 && exchange.at(-1)?.role === 'reply' ? exchange.length - 1 : exchange.length;
  const { session, line, position, branch } = exchange[at - 1] ?? first;
  const place = { session, line, position, branch, continuesExchange: true, files: [], madeCommits: [] };
  exchange.splice(at, 0, ...[...errors, ...reports].map((turn) => ({ ...turn, ...place })));
}
