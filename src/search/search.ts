import { subjectWords } from '../text/routine-words.ts';
import { createSpotFinder, snippetOf } from '../text/snippet.ts';
import { createFilter, suggestNextStep } from './filter.ts';
import { asksOnlyWhereWeWere } from './going-on.ts';
import { findLineOrigin, type LineOrigin } from './line-origin.ts';
import { memoryOf } from './memory-of.ts';
import { rankOverview } from './overview.ts';
import { lineNamedIn, wantedPath } from './paths.ts';
import { liftAftermath } from './ranking/aftermath.ts';
import { findMatches } from './ranking/matches.ts';
import { pick, withSuccessors } from './ranking/pick.ts';
import { shortlistFor, standingOf } from './ranking/standing.ts';
import type { Search } from './request.ts';
import type { Searcher } from './searcher.ts';
import { findLastWork, resolveSession } from './sessions.ts';
import type { Answer, Hit, Ranked, RowTest } from './types.ts';
import { RANKING_VERSION } from './weights.ts';

const SNIPPET_CHARACTERS = 240;

/** `floor`, if given, takes the place of the usual share of the best score under which a hit is dropped. */
export async function rank(searcher: Searcher, asked: Search, floor?: number): Promise<Ranked> {
  const { search, hint } = resolveSession(searcher, withLineAsPath(searcher, asked));
  if (hint) return { hits: [], sought: { words: new Map() }, advice: { missing_terms: [], hint } };
  if (!search.query && !search.filters.paths.length) return rankOverview(searcher, search);
  const ranked = await rankMatches(searcher, search, floor);
  return tellWhereWeWere(searcher, search, ranked) ?? ranked;
}

// A query that names a line and nothing else is a search by that path.
function withLineAsPath(searcher: Searcher, search: Search): Search {
  const { query, literal, filters } = search;
  const line = literal || filters.paths.length ? undefined : lineNamedIn(searcher, query);
  if (!line || subjectWords(query.replace(line.written, '')).length) return search;
  return { ...search, query: '', filters: { ...filters, paths: [line.path] } };
}

// "Where did we leave off?" shares no word with its answer, unless someone saved a note under those words.
function tellWhereWeWere(searcher: Searcher, search: Search, { hits }: Ranked): Ranked | undefined {
  const { query, literal, filters } = search;
  if (literal || filters.paths.length || !asksOnlyWhereWeWere(query)) return undefined;
  const isSaved = ({ row, score }: Hit): boolean =>
    searcher.corpus.facet(row).role === 'saved' && score.query_share >= 0.5;
  const session = filters.session ?? findLastWork(searcher, filters).sessions[0]?.id;
  if (!session || hits.some(isSaved)) return undefined;
  const overview = rankOverview(searcher, { ...search, query: '', filters: { ...filters, session } });
  return overview.hits.length ? overview : undefined;
}

async function rankMatches(searcher: Searcher, search: Search, floor?: number): Promise<Ranked> {
  const { corpus } = searcher;
  const first = await findMatches(searcher, search);
  const passes = createFilter(searcher, search.filters);
  const lifted = search.error ? liftAftermath(searcher, search, first) : undefined;
  const matches = lifted ?? first.rescore?.(shortlistFor(searcher, search, first, passes)) ?? first;
  const standing = standingOf(corpus, { ...matches, floor: floor ?? matches.floor }, passes);
  // Tags and paths say what a memory is about, as words do, and a successor may say it differently.
  const mayFollow = (): RowTest =>
    createFilter(searcher, { ...search.filters, tags: [], any_tags: [], specific_tags: [], paths: [] });
  const named = search.literal ? undefined : lineNamedIn(searcher, search.query);
  const origins = await lineOrigins(searcher, [...search.filters.paths, ...(named ? [named.path] : [])]);
  const leading = origins.flatMap(({ rows }) => rows).filter(origins.length ? mayFollow() : passes);
  const others = pick(searcher, standing, passes, search).filter(({ row }) => !leading.includes(row));
  const places = withSuccessors(
    searcher,
    [...leading.map((row) => ({ row, scored: row })), ...others],
    standing,
    mayFollow,
  );
  const hits = places.slice(0, search.limit).map(({ row, scored }, at): Hit => {
    const ownMatch = matches.phrases.has(scored) ? 'phrase' : matches.match;
    const match = first.scoreOf(scored) > 0 && passes(scored) ? ownMatch : 'related';
    return { row, rank: at + 1, score: standing.scoreOf(scored), match };
  });
  const hint = hits.length
    ? (origins.find((origin) => origin.hint)?.hint ??
      (search.error && !lifted ? NO_SUCH_FAILURE : missedNumbers(searcher, search.query, hits)))
    : suggestNextStep(searcher, search, first.rows);
  return { hits, sought: matches.sought, advice: { ...matches.advice, ...(hint ? { hint } : {}) } };
}

const NO_SUCH_FAILURE = 'No earlier failure is like this one. The results only share words with it.';

const NUMBERED = /(?:#|\b(?:PR|MR|pull request|issue|pull|issues)[ /-]?)(\d+)\b/gi;

const numbersIn = (text: string): string[] => [...text.matchAll(NUMBERED)].map(([, number]) => `#${number}`);

// "PR #45" matches any pull request by its first word, and any 45 by its second.
function missedNumbers({ corpus }: Searcher, query: string, hits: Hit[]): string | undefined {
  const isNamed = (number: string): boolean =>
    hits.some(({ row }) => {
      const { title = '', content } = corpus.stored(row);
      return numbersIn(`${title}\n${content}`).includes(number);
    });
  const missed = [...new Set(numbersIn(query))].filter((number) => !isNamed(number));
  return missed.length ? `No result names ${missed.join(' or ')}. They match only the words around it.` : undefined;
}

async function lineOrigins(searcher: Searcher, paths: string[]): Promise<LineOrigin[]> {
  const lines = paths.map((path) => wantedPath(path, searcher.project)).filter(({ line }) => line);
  const origins: LineOrigin[] = [];
  for (const line of lines) origins.push(await findLineOrigin(searcher, line));
  return origins;
}

export async function answer(searcher: Searcher, search: Search): Promise<Answer> {
  const { hits, sought, advice } = await rank(searcher, search);
  const findSpots = createSpotFinder([sought]);
  const results = hits.map(({ row, ...hit }) => {
    const memory = memoryOf(searcher, row);
    return {
      ...memory,
      ...hit,
      snippet: snippetOf(memory.content, findSpots(memory.content), SNIPPET_CHARACTERS),
    };
  });
  return { ranking_version: RANKING_VERSION, results, ...advice };
}
