import { isRoutineStem } from '../text/routine-words.ts';
import { stemOf } from '../text/stem.ts';
import { isStopWord } from '../text/stop-words.ts';
import { tokenize } from '../text/tokens.ts';
import { NUDGE } from '../tuning/weights.ts';
import { rowsIn } from './ranking/occurrences.ts';
import { checkSearch } from './request.ts';
import { rank } from './search.ts';
import type { Searcher } from './searcher.ts';

/** How much memory bears on a prompt. */
export interface Bearing {
  /** Notes, decision records and other saved memories. */
  saved: number;
  /** Past sessions. */
  sessions: number;
  commits: number;
}

const LONGEST_WORD = 30;

/** The distinct stems of a text's words, without stop words, each with one word that has it. */
export function wordsByStem(text: string): Map<string, string> {
  return new Map(tokenize(text).flatMap(({ word }) => (isStopWord(word) ? [] : [[stemOf(word), word]])));
}

/** Whether a prompt asks no question and names nothing: its words are all in the dictionary, and none is part of a path or flag. */
async function isPlainOrder(prompt: string): Promise<boolean> {
  if (/[?？؟`/_]|--|^(?:why|how|what|where|when|which|who)\b/i.test(prompt)) return false;
  const { isEnglish } = await import('../text/english-words.ts');
  return tokenize(prompt).every(({ word }) => isStopWord(word) || isRoutineStem(stemOf(word)) || isEnglish(word));
}

/** Counts the best hits that hold a fair share of what a prompt is about. Gives nothing if there is none. */
export async function bearingOf(searcher: Searcher, prompt: string): Promise<Bearing | undefined> {
  const words = [...wordsByStem(prompt)]
    .filter(([stem]) => !isRoutineStem(stem) && !/^\d{1,2}$/.test(stem))
    .slice(0, NUDGE.mostWords);
  if (words.length < NUDGE.fewestWords) return undefined;
  // A long history holds any two or three everyday words somewhere. Only a saved memory can bear on so short an order.
  const onlySaved = words.length <= NUDGE.wordsOfShortOrder && (await isPlainOrder(prompt));
  const sought = words.map(([, word]) => word.slice(0, LONGEST_WORD));
  const query = sought.join(' ');
  const { hits } = await rank(searcher, checkSearch({ query, ...(onlySaved ? { kind: 'memory' } : {}) }));
  const rowsByWord = sought.map((word) => rowsIn(searcher.lexicon().forms(word)));
  const bearing = hits.filter(({ row, score }) => {
    const count = rowsByWord.filter((rows) => rows.includes(row)).length;
    // Among few notes most words are stored nowhere, and so weigh most. So a saved memory needs a smaller share.
    const isSaved = searcher.corpus.facet(row).role === 'saved';
    const least = isSaved ? NUDGE.leastShareOfSaved : NUDGE.leastShare;
    return (isSaved || !onlySaved) && count >= NUDGE.fewestWords && score.query_share >= least;
  });
  if (!bearing.length) return undefined;
  const facets = bearing.map(({ row }) => searcher.corpus.facet(row));
  const history = facets.filter(({ kind }) => kind === 'turn' || kind === 'digest');
  return {
    saved: facets.filter(({ kind }) => kind === 'memory').length,
    sessions: new Set(history.map(({ session }) => session)).size,
    commits: facets.filter(({ kind }) => kind === 'commit').length,
  };
}
