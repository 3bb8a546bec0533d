import { type Health, type Kind, TURN_TYPES } from '../contract/memory.ts';
import type { Corpus } from '../index/corpus.ts';
import { createFilter, type RowTest } from '../search/filter.ts';
import { newestFirst, withoutTwins } from '../search/listing.ts';
import { findMatches, type Matches } from '../search/matches.ts';
import { memoryOf } from '../search/memory-of.ts';
import { standingOf } from '../search/ranking/standing.ts';
import type { Filters, Search } from '../search/request.ts';
import type { Searcher } from '../search/searcher.ts';
import { resolveSession } from '../search/sessions.ts';
import { createSpotFinder, snippetOf } from '../text/snippet.ts';
import type { ListData } from './types.ts';

const SNIPPET_CHARACTERS = 160;
/** Fewer characters occur by chance in a random id. */
const SHORTEST_PART_OF_ID = 4;

export const asksForCommits = ({ kind, type, source }: Filters): boolean =>
  kind.includes('commit') || type.includes('commit') || source.includes('git');

/** One page of the catalog, newest first. Turns and commits are in it only if a filter asks for them. */
export async function listMemories(
  searcher: Searcher,
  asked: Search,
  offset: number,
): Promise<Omit<ListData, keyof Health>> {
  const { corpus } = searcher;
  const { search, hint } = resolveSession(searcher, asked);
  const { filters, query, limit } = search;
  const matches = query ? await findMatches(searcher, search) : undefined;
  const find = (kind: string[]): number[] =>
    findRows(corpus, search, matches, createFilter(searcher, { ...filters, kind }));
  const asksForTurns =
    filters.kind.length > 0 || filters.session !== undefined || TURN_TYPES.some((each) => filters.type.includes(each));
  const usual: Kind[] = asksForCommits(filters) ? ['memory', 'digest', 'commit'] : ['memory', 'digest'];
  const rows = find(asksForTurns ? filters.kind : usual).sort(newestFirst(corpus));
  const end = offset + limit;
  const findSpots = createSpotFinder(matches ? [matches.sought] : []);
  const memories = rows.slice(offset, end).map((row) => {
    const { content, ...memory } = memoryOf(searcher, row);
    return { ...memory, snippet: snippetOf(content, findSpots(content), SNIPPET_CHARACTERS) };
  });
  const countUnlisted = (kind: Kind): number => (asksForTurns || usual.includes(kind) ? 0 : find([kind]).length);
  return {
    memories,
    total: rows.length,
    offset,
    next_offset: end < rows.length ? end : null,
    unlisted: { turn: countUnlisted('turn'), commit: countUnlisted('commit') },
    ...(hint ? { hint } : {}),
  };
}

function findRows(corpus: Corpus, { query, literal }: Search, matches: Matches | undefined, passes: RowTest): number[] {
  const passing = [...corpus.sequence.filter(passes)];
  if (!matches) return withoutTwins(corpus, passing);
  const named = literal ? [] : passing.filter(testNames(corpus, query));
  return withoutTwins(corpus, [...new Set([...standingOf(corpus, matches, passes).rows, ...named])]);
}

// Whether the text is a part of a row's session id, or of a saved memory's key: its title, or an id that its store gave it.
function testNames(corpus: Corpus, text: string): RowTest {
  const part = text.trim().toLowerCase();
  const holdsPart = (name = ''): boolean => name.toLowerCase().includes(part);
  const mayBeOfId = part.length >= SHORTEST_PART_OF_ID;
  const bySession = corpus.provenances.map(({ session }) => mayBeOfId && holdsPart(session));
  return (row) => {
    if (bySession[corpus.provenanceNumber(row)]) return true;
    if (corpus.facet(row).kind !== 'memory') return false;
    const { id, title } = corpus.stored(row);
    return holdsPart(title) || (mayBeOfId && !id.startsWith(`${corpus.unit(row).source}-`) && holdsPart(id));
  };
}
