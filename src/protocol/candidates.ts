import type { Memory } from '../contract/memory.ts';
import type { Corpus } from '../index/corpus.ts';
import { limitProblems } from '../memory/health.ts';
import { memoryOf } from '../search/memory-of.ts';
import type { Searcher } from '../search/searcher.ts';
import type { Hit } from '../search/types.ts';
import type { Span } from '../text/fill.ts';
import { clip, createSpotFinder, type SpotFinder } from '../text/snippet.ts';
import { noteRound } from './early-candidates.ts';
import { type Excerpted, joinSentences, rankSentences, SHORT_TEXT } from './excerpts.ts';
import { type Budget, fit, type Sizes } from './fit.ts';
import { findLead } from './lead.ts';
import { listHits, listSought, mergeHits, type Run, replay } from './replay.ts';
import { saveRound } from './round.ts';
import type { Candidate, RecallRequest, RoundData, SearchMatch } from './types.ts';

/** The reply to `explore`, or to `validate`, which lists only what its own search found. */
export async function runRound(
  searcher: Searcher,
  request: RecallRequest,
  step: 'explore' | 'validate',
  budget: Budget,
): Promise<RoundData> {
  const asked = step === 'validate' ? request : { objective: request.objective, explore: request.explore };
  const round = saveRound(searcher.cacheFolders, asked);
  const runs = await replay(searcher, asked);
  const shownRuns = step === 'validate' ? runs.slice(-1) : runs;
  const findSpots = createSpotFinder(listSought(shownRuns));
  const listed = mergeHits(listHits(runs));
  noteRound(searcher, request, step, listed);
  const worthShowing = new Set(shownRuns.flatMap((run) => rowsWorthShowing(searcher.corpus, run)));
  const drafts = [...listed]
    .filter(([row]) => worthShowing.has(row))
    .map(([row, matches]) => draftCandidate(searcher, row, matches, runs, findSpots));
  const sentences = rankSentences(drafts);
  const searches = runs.map(({ summary, ranked }) => ({ ...summary, missing_terms: [], ...ranked?.advice }));
  const isPartial = searcher.health.coverage === 'partial' || runs.some(({ ranked }) => !ranked);
  const build = (sizes: Sizes): RoundData => ({
    round,
    searches,
    candidates: drafts.map((draft, at) =>
      cutCandidate(
        draft,
        sentences.slice(0, sizes.sentences).filter(({ place }) => place === at),
        sizes,
      ),
    ),
    ...limitProblems(searcher.health, sizes.items),
    coverage: isPartial ? 'partial' : 'complete',
  });
  return fit(build, { sentences: sentences.length, title: LONGEST_TITLE, items: 10 }, budget);
}

/** A forge's merge commit that says no more than the title of its pull request. */
const BARE_MERGE = /^Merge pull request .*(?:[\r\n]+.*)?$/;

// Below a search's best hit, two kinds are left out: a turn that only stands beside the query's words, and a bare merge
// that does not hold the whole query. They can still be selected.
function rowsWorthShowing(corpus: Corpus, { search, ranked }: Run): number[] {
  const saysLittle = ({ row, match, score: { query_share: share } }: Hit): boolean =>
    (match === 'terms' && share === 0) ||
    (share < 1 && corpus.facet(row).kind === 'commit' && BARE_MERGE.test(corpus.stored(row).content));
  return (ranked?.hits ?? []).filter((hit, at) => !at || !search?.query || !saysLittle(hit)).map(({ row }) => row);
}

const LONGEST_TITLE = 120;
const LEAD_CHARACTERS = 160;
const MOST_FILES = 2;

/** A candidate before it is cut to size. */
interface Draft extends Excerpted {
  memory: Memory;
  lead: Candidate['replies_to'];
}

function draftCandidate(
  searcher: Searcher,
  row: number,
  matches: SearchMatch[],
  runs: Run[],
  findSpots: SpotFinder,
): Draft {
  const memory = memoryOf(searcher, row);
  const { kind, content } = memory;
  const spots = findSpots(content);
  const isWordless =
    !spots.length ||
    runs.some(({ search, ranked }) =>
      ranked?.hits.some((hit) => hit.row === row && (!search?.query || hit.match === 'related')),
    );
  const isShortTurn = kind === 'turn' && content.length <= SHORT_TEXT;
  const lead = isShortTurn ? findLead(searcher.corpus, row, LEAD_CHARACTERS, findSpots) : undefined;
  return { memory, content, spots, matches, isWordless, lead };
}

function cutCandidate({ memory, matches, lead }: Draft, sentences: Span[], sizes: Sizes): Candidate {
  const { id, kind, type, title, tags, source, session, updated_at, notices, project, commits, files } = memory;
  return {
    id,
    kind,
    type: clip(type, LONGEST_TITLE),
    title: clip(title, sizes.title),
    tags: tags.slice(0, sizes.items).map((tag) => clip(tag, LONGEST_TITLE)),
    source,
    session,
    updated_at,
    notices: notices.slice(0, sizes.items),
    ...(project === undefined ? {} : { project }),
    ...(commits ? { commits: commits.slice(0, sizes.items) } : {}),
    ...(files && kind === 'commit' && sentences.length ? { files: files.slice(0, MOST_FILES) } : {}),
    excerpt: joinSentences(memory.content, sentences),
    ...(lead && sentences.length ? { replies_to: lead } : {}),
    matches,
  };
}
