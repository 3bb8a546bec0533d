// Answers a search without words: what the sessions that it names were about, and how they ended.
import type { Corpus } from '../index/corpus.ts';
import { createFilter, suggestNextStep } from './filter.ts';
import { outlineSession } from './outline.ts';
import { newestFirst, ratingShare } from './ranking/standing.ts';
import { checkListing, type Search } from './request.ts';
import type { Searcher } from './searcher.ts';
import { findSessions, isAutomated, type SessionRows } from './sessions.ts';
import { withoutTwins } from './twins.ts';
import type { Hit, Ranked } from './types.ts';

/** A session that is shown at all gets its opening prompt and its closing reply. */
const FEWEST_PLACES = 2;
/** So much of the list is kept for the commits of a branch. */
const COMMIT_SHARE = 0.4;

/** The list for a search that has only `session`, `branch`, `since` or `until`, and perhaps other filters. */
export function rankOverview(searcher: Searcher, search: Search): Ranked {
  const { corpus } = searcher;
  const sessions = findSessions(searcher, search.filters).sort(
    (a, b) => Number(isAutomated(corpus, a)) - Number(isAutomated(corpus, b)),
  );
  const stories = sessions
    .map((session) => orderStory(corpus, session, search.perSession))
    .filter(({ length }) => length);
  const commits = findUnmerged(searcher, search).slice(0, Math.floor(search.limit * COMMIT_SHARE));
  const shares = sharePlaces(stories, search.limit - commits.length);
  const told = shares.flatMap((share, at) => stories[at]?.slice(0, share) ?? []);
  const rows = [...new Set([...told, ...commits, ...findOthers(searcher, search, stories.flat())])].slice(
    0,
    search.limit,
  );
  const omitted = `These are the newest ${shares.length} of ${stories.length} sessions. For older ones, set until; recall sessions lists them all.`;
  const hint = rows.length ? shares.length < stories.length && omitted : explainEmptiness(searcher, search);
  return {
    hits: rows.map((row, at) => toHit(corpus, row, at + 1)),
    sought: { words: new Map() },
    advice: { missing_terms: [], ...(hint ? { hint } : {}) },
  };
}

// The most telling rows first: how it began, how it ended, its latest summary, and then backwards from the end.
function orderStory(corpus: Corpus, { rows }: SessionRows, mostTurns: number): number[] {
  const { opening, prompts, replies, digests } = outlineSession(corpus, rows);
  const talk = new Set([...prompts, ...replies]);
  const backwards = rows.filter((row) => talk.has(row)).reverse();
  const story = new Set([opening, replies.at(-1), digests.at(-1), ...backwards, ...digests.toReversed()]);
  let turns = 0;
  return [...story]
    .filter((row) => row !== undefined)
    .filter((row) => corpus.facet(row).kind !== 'turn' || turns++ < mostTurns);
}

// How many places each of the newest sessions gets. What their openings and endings leave over goes round.
function sharePlaces(stories: number[][], limit: number): number[] {
  const shares: number[] = [];
  let free = limit;
  for (const { length } of stories) {
    const share = Math.min(length, FEWEST_PLACES, limit);
    if (share > free) break;
    shares.push(share);
    free -= share;
  }
  for (let depth = FEWEST_PLACES + 1; depth <= limit; depth++) {
    for (const [at, { length }] of stories.slice(0, shares.length).entries()) {
      if (!free || length < depth) continue;
      shares[at] = depth;
      free--;
    }
  }
  return shares;
}

function findUnmerged(searcher: Searcher, { filters }: Search): number[] {
  if (filters.branch === undefined) return [];
  const { corpus } = searcher;
  const passes = createFilter(searcher, filters);
  const isWanted = (row: number): boolean =>
    corpus.facet(row).kind === 'commit' && corpus.piece(row) <= 1 && passes(row);
  return [...corpus.sequence.filter(isWanted)].sort(newestFirst(corpus));
}

// Errors, commits or notes of that time, newest first: if the filters ask for them, or if no session has a story.
function findOthers(searcher: Searcher, { filters, perSession }: Search, storyRows: number[]): number[] {
  const { corpus } = searcher;
  const isAsked = filters.type.length > 0 || filters.kind.some((kind) => kind === 'memory' || kind === 'commit');
  if (storyRows.length && !isAsked) return [];
  const passes = createFilter(searcher, filters);
  const taken = new Set(storyRows);
  const turns = new Map<string | undefined, number>();
  const hasRoom = (row: number): boolean => {
    const { kind, session } = corpus.facet(row);
    if (kind !== 'turn') return true;
    if (session !== filters.session && searcher.discovery.asking.has(session ?? '')) return false;
    const count = turns.get(session) ?? 0;
    turns.set(session, count + 1);
    return count < perSession;
  };
  storyRows.forEach(hasRoom);
  const rows = [...corpus.sequence.filter((row) => corpus.piece(row) <= 1 && passes(row) && !taken.has(row))];
  return withoutTwins(corpus, rows).sort(newestFirst(corpus)).filter(hasRoom);
}

function explainEmptiness(searcher: Searcher, search: Search): string {
  const { session, since, until } = search.filters;
  const inScope = createFilter(searcher, { ...checkListing({}).filters, session, since, until });
  const rows = [...searcher.corpus.sequence.filter(inScope)];
  if (rows.length || searcher.health.sources.every(({ count }) => !count))
    return suggestNextStep(searcher, search, rows);
  const end = findSessions(searcher, { session })[0]?.time;
  const unread = searcher.health.errors.length ? 'Some memory could not be read (see errors). ' : '';
  const last = end ? ` ${session ? 'That' : 'The latest'} session ended at ${new Date(end).toISOString()}.` : '';
  return `${unread}Nothing is dated within that time.${last} Widen since and until, or set session to latest.`;
}

// Nothing is scored, since there are no words to match: every row has all that was asked for.
function toHit(corpus: Corpus, row: number, rank: number): Hit {
  const { importance, confidence } = corpus.facet(row);
  const score = {
    final: 1,
    text: 1,
    importance: ratingShare(importance),
    confidence: ratingShare(confidence),
    query_share: 1,
  };
  return { row, rank, score, match: 'terms' };
}
