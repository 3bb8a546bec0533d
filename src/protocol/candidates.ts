import { ROLES } from '../contract/roles.ts';
import type { Corpus } from '../index/corpus.ts';
import type { Traits } from '../index/row.ts';
import { limitProblems } from '../memory/health.ts';
import { idOfRow, memoryOf } from '../search/memory-of.ts';
import { findBeside, promptOf } from '../search/ranking/context.ts';
import type { Searcher } from '../search/searcher.ts';
import { bestPassage, formatExcerpt, splitSentences } from '../text/passage.ts';
import { clip, createSpotFinder, type SpotFinder } from '../text/snippet.ts';
import { noteRound } from './early-candidates.ts';
import { type Budget, fit } from './fit.ts';
import { listHits, listSought, mergeHits, replay } from './rounds.ts';
import type { Candidate, RecallRequest, RoundData, SearchMatch } from './types.ts';

export const DEFAULT_MAX_BYTES = 16_000;

/** The reply to `explore`, or to `validate`, which lists only what its own search found. */
export async function runRound(
  searcher: Searcher,
  request: RecallRequest,
  step: 'explore' | 'validate',
  budget: Budget,
): Promise<RoundData> {
  const runs = await replay(searcher, step === 'validate' ? request : { explore: request.explore });
  const isListed = (matches: SearchMatch[]): boolean => step === 'explore' || matches.at(-1)?.search === runs.length;
  const findSpots = createSpotFinder(listSought(step === 'validate' ? runs.slice(-1) : runs));
  const listed = mergeHits(listHits(runs));
  noteRound(searcher, request, step, listed);
  const drafts = [...listed]
    .filter(([, matches]) => isListed(matches))
    .map(([row, matches], place) => draftCandidate(searcher, row, place, matches, findSpots));
  const searches = runs.map(({ summary, ranked }) => ({ ...summary, missing_terms: [], ...ranked?.advice }));
  const isPartial = searcher.health.coverage === 'partial' || runs.some(({ ranked }) => !ranked);
  const build = (sizes: Sizes): RoundData => ({
    searches,
    candidates: drafts.map((draft) => draft(sizes)),
    ...limitProblems(searcher.health, sizes.items),
    coverage: isPartial ? 'partial' : 'complete',
  });
  return fit(build, { excerpt: EXCERPTS.longest, title: LONGEST_TITLE, items: 10 }, budget);
}

export const LONGEST_TITLE = 120;

/** How much of each candidate is shown. */
export interface Sizes {
  /** The characters in the excerpts of the best candidates. The others get a share of it. */
  excerpt: number;
  title: number;
  /** The most tags, notices and commits on a candidate, and the most errors and warnings. */
  items: number;
}

/** A candidate at any size. */
type CandidateDraft = (sizes: Sizes) => Candidate;

/** The draft of the candidate at `place` in the list, from 0. Its excerpt shows what `findSpots` finds. */
function draftCandidate(
  searcher: Searcher,
  row: number,
  place: number,
  matches: SearchMatch[],
  findSpots: SpotFinder,
): CandidateDraft {
  const { id, kind, type, title, tags, source, session, updated_at, notices, project, commits, content } = memoryOf(
    searcher,
    row,
  );
  const share = EXCERPTS.shares[Math.floor(place / EXCERPTS.group)] ?? EXCERPTS.leastShare;
  const excerpt = makeExcerptCutter(content, findSpots);
  const lead =
    content.length <= EXCERPTS.shortTurn && kind === 'turn'
      ? makeLeadCutter(searcher.corpus, row, findSpots)
      : undefined;
  return (sizes) => ({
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
    excerpt: excerpt(sizes.excerpt * share),
    ...(lead && sizes.excerpt ? { replies_to: lead(sizes.excerpt * Math.min(share, EXCERPTS.leadShare)) } : {}),
    matches,
  });
}

// The text is read once, and cut again at each size that is tried. With no match it shows its start, or else its end.
function makeExcerptCutter(text: string, findSpots: SpotFinder, showsEnd = false): (size: number) => string {
  const found = findSpots(text);
  const spots = found.length || !showsEnd ? found : [{ start: text.length - 1, end: text.length, key: '', weight: 1 }];
  const sentences = splitSentences(text);
  return (size) => formatExcerpt(text, bestPassage(text, spots, Math.floor(size), sentences));
}

const isNoCommand = ({ type }: Traits): boolean => type !== 'command';
const isRefusedOrNoCommand = (traits: Traits): boolean => traits.role === 'refused' || isNoCommand(traits);

// What a short turn replies to: the agent's last words for the person's, and else the error before it or its prompt.
function makeLeadCutter(
  corpus: Corpus,
  row: number,
  findSpots: SpotFinder,
): ((size: number) => Candidate['replies_to']) | undefined {
  const { isPersons } = ROLES[corpus.facet(row).role];
  const open = corpus.visibility;
  let lead = isPersons ? undefined : promptOf(corpus, row, open);
  const test = corpus.facet(row).type === 'error' ? undefined : isPersons ? isRefusedOrNoCommand : isNoCommand;
  const other = findBeside(corpus, row, -1, open, test);
  if (other >= 0) {
    const { type, role } = corpus.facet(other);
    const isLead = isPersons
      ? role === 'refused' || ['assistant', 'plan'].includes(type)
      : ['error', 'command'].includes(type);
    if (isLead) lead = other;
  }
  if (lead === undefined) return undefined;
  const id = idOfRow(corpus, lead);
  const excerpt = makeExcerptCutter(corpus.stored(lead).content, findSpots, isPersons);
  return (size) => ({ id, excerpt: excerpt(size) });
}

/** How much of the candidates a worker is shown. */
export const EXCERPTS = {
  /** The characters for each of the best candidates, if the reply has room. */
  longest: 1200,
  /** Candidates come in groups of this many. Each group gets its share of `longest`, and all later ones the least. */
  group: 6,
  shares: [1, 0.45],
  leastShare: 0.2,
  /** A turn of at most this many characters is shown with what it replies to, which gets this share. */
  shortTurn: 250,
  leadShare: 0.2,
};
