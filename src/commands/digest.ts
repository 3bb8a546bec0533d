import type { Health, Memory } from '../contract/memory.ts';
import { parseShape } from '../contract/validation.ts';
import { HIDDEN, piecesFrom } from '../index/corpus.ts';
import type { RecallOptions } from '../project/environment.ts';
import { createFilter } from '../search/filter.ts';
import { joinPieces, memoryOf } from '../search/memory-of.ts';
import { outlineSession } from '../search/outline.ts';
import { findMatches, type Matches } from '../search/ranking/matches.ts';
import { newestFirst, standingOf } from '../search/ranking/standing.ts';
import { checkListing, type Search, searchSchema } from '../search/request.ts';
import type { Searcher } from '../search/searcher.ts';
import { groupBySession, resolveSession, type SessionRows } from '../search/sessions.ts';
import { withoutTwins } from '../search/twins.ts';
import type { RowTest, SearchInput } from '../search/types.ts';
import { localDay, oneLine, plural } from '../text/display.ts';
import { sliceWhole } from '../text/snippet.ts';
import { type Command, withHealth } from './command.ts';
import { FILTER_FLAGS, readSearch } from './filter-flags.ts';
import { EVIDENCE_LINE, fenced, paragraphs, problemLines, type Style, wholeLines } from './format.ts';
import { asksForCommits } from './list.ts';
import { findLeadingRow, type Session } from './sessions.ts';

const DIGESTS = 5;
/** The texts of the text form share this many characters, but none gets fewer than the least. */
const TEXT_CHARACTERS = 9000;
const LEAST_CHARACTERS = 600;

/** What stands in for a session's summary, where `digest` has none to give. */
export interface SessionOutline extends Pick<Session, 'source' | 'title' | 'updated_at'> {
  session: string;
  /** The first prompt that says something, and the last reply. Of a long message, its first piece. */
  opening: Memory | null;
  closing: Memory | null;
}

export interface DigestData extends Health {
  memories: Memory[];
  outlines: SessionOutline[];
  hint?: string;
}

/** @internal */
export const digestCommand: Command<SearchInput, DigestData> = {
  name: 'digest',
  summary: 'show summaries of past sessions, or how they began and ended if they have none',
  argument: ['[query...]', 'rank them by these words'],
  flags: [...FILTER_FLAGS, ['--limit <1-100>', `most digests (default: ${DIGESTS})`, 'number']],
  readInput: readSearch,
  run: digest,
  text: digestText,
};

/** Summaries of past sessions: one session's, the best for a query, or the newest. */
export async function digest(input: SearchInput = {}, options: RecallOptions = {}): Promise<DigestData> {
  const { limit = DIGESTS, ...keys } = parseShape(searchSchema, input, 'search');
  const search = checkListing({ ...keys, limit });
  return withHealth(options, (index) => findDigests(index, search));
}

/**
 * Whole digests, and outlines of the sessions that have none: the best for a query, or else the newest. The asking
 * session already knows its own.
 */
async function findDigests(searcher: Searcher, asked: Search): Promise<Omit<DigestData, keyof Health>> {
  const { corpus, discovery } = searcher;
  const { search, hint } = resolveSession(searcher, asked);
  if (hint) return { memories: [], outlines: [], hint: `No digest was found. ${hint}` };
  const { filters, limit } = search;
  const matches = search.query ? await findMatches(searcher, search) : undefined;
  const find = (kind: string[]): number[] => {
    const passes = createFilter(searcher, { ...filters, kind });
    return rankRows(searcher, matches, (row) => passes(row) && !discovery.asking.has(corpus.facet(row).session ?? ''));
  };
  const onlyCommits = filters.kind.join() === 'commit';
  const digests = find([...(onlyCommits ? [] : ['digest']), ...(asksForCommits(filters) ? ['commit'] : [])]);
  const entries = new Set(digests.map((row) => piecesFrom(corpus, row)[0] ?? row));
  const memories = [...entries].slice(0, limit).map((row) => joinPieces(searcher, row));
  const outlines = onlyCommits ? [] : outlineUndigested(searcher, find(['turn', 'digest']), memories, limit);
  if (memories.length || outlines.length) return { memories, outlines };
  const isAsking = discovery.asking.has(filters.session ?? '');
  const what = isAsking ? 'The digests of the current session are left out' : 'No digest was found';
  const turns = filters.session ? `recall list --session ${filters.session}` : 'recall search --kind turn';
  return { memories, outlines, hint: `${what}. For the turns themselves, use ${turns}.` };
}

function rankRows({ corpus }: Searcher, matches: Matches | undefined, passes: RowTest): number[] {
  const standing = matches && standingOf(corpus, matches, passes);
  const rows = [...(standing?.rows ?? corpus.sequence.filter(passes))];
  return withoutTwins(corpus, rows).sort(standing?.compare ?? newestFirst(corpus));
}

// Of the first `limit` sessions among some ranked rows, those for which none of the digests speaks.
function outlineUndigested(searcher: Searcher, ranked: number[], digests: Memory[], limit: number): SessionOutline[] {
  const { corpus } = searcher;
  const ids = [...new Set(ranked.flatMap((row) => corpus.facet(row).session ?? []))]
    .slice(0, limit)
    .filter((id) => !digests.some(({ session }) => session === id));
  const isWanted: RowTest = (row) => corpus.visibility[row] !== HIDDEN && ids.includes(corpus.facet(row).session ?? '');
  return groupBySession(corpus, isWanted)
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map((session) => toOutline(searcher, session))
    .filter(({ opening, closing }) => opening || closing);
}

function toOutline(searcher: Searcher, session: SessionRows): SessionOutline {
  const { opening, replies } = outlineSession(searcher.corpus, session.rows);
  const { source, title } = memoryOf(searcher, findLeadingRow(searcher, session));
  const [first, last] = [opening, replies.at(-1)].map((row) => (row === undefined ? null : memoryOf(searcher, row)));
  return {
    session: session.id,
    source,
    title,
    updated_at: session.time ? new Date(session.time).toISOString() : null,
    opening: first ?? null,
    closing: last ?? null,
  };
}

function digestText(data: DigestData, style: Style): string {
  const texts = data.memories.length + 2 * data.outlines.length;
  const size = Math.max(LEAST_CHARACTERS, Math.floor(TEXT_CHARACTERS / texts));
  return paragraphs(
    [data.hint ? oneLine(data.hint) : style.dim(EVIDENCE_LINE)],
    // The fenced text is the last of a memory's lines.
    ...data.memories.map((memory) => [...wholeLines(memory, style).slice(0, -1), ...abridgedLines(memory, size)]),
    ...data.outlines.map((outline) => outlineLines(outline, size, style)),
    problemLines(data, style),
  );
}

function outlineLines(outline: SessionOutline, size: number, style: Style): string[] {
  const { session, source, title, updated_at: date, opening, closing } = outline;
  return [
    style.bold(`## Session ${oneLine(session)}`),
    `Title: ${oneLine(title)}`,
    `About: ${source} session | ${date ? localDay(date) : 'undated'}`,
    ...(opening ? [`It began (${oneLine(opening.id)}):`, ...abridgedLines(opening, size)] : []),
    ...(closing ? [`It ended (${oneLine(closing.id)}):`, ...abridgedLines(closing, size)] : []),
  ];
}

// A summary starts with what was asked, and ends with where the work stands. So a long one loses its middle.
function abridgedLines({ id, content }: Memory, size: number): string[] {
  if (content.length <= size) return [fenced(content)];
  const start = sliceWhole(content, 0, size / 3).replace(/\s+\S*$/, '');
  const end = sliceWhole(content, content.length - (size * 2) / 3, content.length).replace(/^\S*\s+/, '');
  const missing = plural(content.length - start.length - end.length, 'character');
  return [fenced(start), `Left out here: ${missing}. For all of it, use recall get ${oneLine(id)}.`, fenced(end)];
}
