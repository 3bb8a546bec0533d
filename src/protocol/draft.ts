import type { Corpus } from '../index/corpus.ts';
import type { Index } from '../index/open.ts';
import { idOfRow, memoryOf } from '../search/memory-of.ts';
import { promptOf, rowsBeside } from '../search/ranking/context.ts';
import { bestPassage, formatExcerpt, splitSentences } from '../text/passage.ts';
import { clip, type Sought, type Spot, spotsOf } from '../text/snippet.ts';
import { EXCERPTS, ROLES } from '../tuning/weights.ts';
import type { Candidate, SearchMatch } from './types.ts';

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
export type CandidateDraft = (sizes: Sizes) => Candidate;

/** The places in a text that any of these searches matched, in order. */
export const findAllSpots = (text: string, searches: Sought[]): Spot[] =>
  searches.flatMap((each) => spotsOf(text, each)).sort((a, b) => a.start - b.start);

/** The draft of the candidate at `place` in the list, from 0. Its excerpt shows what the `searches` look for. */
export function draftCandidate(
  index: Index,
  row: number,
  place: number,
  matches: SearchMatch[],
  searches: Sought[],
): CandidateDraft {
  const { id, kind, type, title, tags, source, session, updated_at, notices, project, commits, content } = memoryOf(
    index,
    row,
  );
  const share = EXCERPTS.shares[Math.floor(place / EXCERPTS.group)] ?? EXCERPTS.leastShare;
  const excerpt = makeExcerptCutter(content, searches);
  const lead =
    content.length <= EXCERPTS.shortTurn && kind === 'turn' ? makeLeadCutter(index.corpus, row, searches) : undefined;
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
function makeExcerptCutter(text: string, searches: Sought[], showsEnd = false): (size: number) => string {
  const found = findAllSpots(text, searches);
  const spots = found.length || !showsEnd ? found : [{ start: text.length - 1, end: text.length, key: '', weight: 1 }];
  const sentences = splitSentences(text);
  return (size) => formatExcerpt(text, bestPassage(text, spots, Math.floor(size), sentences));
}

// What a short turn replies to: the agent's last words for the person's, and else the error before it or its prompt.
function makeLeadCutter(
  corpus: Corpus,
  row: number,
  searches: Sought[],
): ((size: number) => Candidate['replies_to']) | undefined {
  const { isPersons } = ROLES[corpus.facet(row).role];
  const open = corpus.visibility;
  let lead = isPersons ? undefined : promptOf(corpus, row, open);
  for (const other of rowsBeside(corpus, row, -1, open)) {
    const { type } = corpus.facet(other);
    if (type === 'command' && corpus.facet(row).type !== 'error') continue;
    if ((isPersons ? ['assistant', 'plan'] : ['error', 'command']).includes(type)) lead = other;
    break;
  }
  if (lead === undefined) return undefined;
  const id = idOfRow(corpus, lead);
  const excerpt = makeExcerptCutter(corpus.stored(lead).content, searches, isPersons);
  return (size) => ({ id, excerpt: excerpt(size) });
}
