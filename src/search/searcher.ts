import { BY_SESSION, type Corpus, HIDDEN } from '../index/corpus.ts';
import { type Index, type OpenOptions, withIndex } from '../memory/open.ts';
import { Successors } from './notices/succession.ts';
import { gatherStatistics, type Statistics } from './ranking/bm25.ts';
import { Lexicon } from './ranking/lexicon.ts';
import { Twins } from './twins.ts';

/** An index, with all that the searches of one call share. Nothing else keeps state between them. */
export interface Searcher extends Index {
  statistics: Statistics;
  twins: Twins;
  successors: Successors;
  /** 1 for each row that a search may see at all. A `session` filter brings back that session's hidden turns. */
  openRows(session?: string): Uint8Array;
  /** The stored words, as they occur in those rows. */
  lexicon(session?: string): Lexicon;
}

/** Like `withIndex`, for a call that searches or shows memories. */
export const withSearcher = <T>(options: OpenOptions, use: (searcher: Searcher) => T | Promise<T>): Promise<T> =>
  withIndex(options, (index) => use(createSearcher(index)));

function createSearcher(index: Index): Searcher {
  const { corpus } = index;
  const twins = new Twins(corpus);
  const usual = new Lexicon(corpus, findOpenRows(corpus));
  // Only the last session's is kept, since a batch may name a hundred.
  let ofSession: { session: string; lexicon: Lexicon } | undefined;
  function lexicon(session?: string): Lexicon {
    if (session === undefined) return usual;
    if (ofSession?.session !== session)
      ofSession = { session, lexicon: new Lexicon(corpus, findOpenRows(corpus, session)) };
    return ofSession.lexicon;
  }
  return {
    ...index,
    statistics: gatherStatistics(corpus),
    twins,
    successors: new Successors(corpus, twins),
    openRows: (session) => lexicon(session).open,
    lexicon,
  };
}

function findOpenRows(corpus: Corpus, session?: string): Uint8Array {
  const open = corpus.visibility.slice();
  for (let row = open.indexOf(BY_SESSION); row >= 0; row = open.indexOf(BY_SESSION, row)) {
    open[row] = session !== undefined && corpus.provenance(row).session === session ? 1 : HIDDEN;
  }
  return open;
}
