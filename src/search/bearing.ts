import { isRoutineStem } from '../text/routine-words.ts';
import { stemOf } from '../text/stem.ts';
import { isStopWord } from '../text/stop-words.ts';
import { tokenize } from '../text/tokens.ts';
import { listBestFirst } from './ranking/best-first.ts';
import { firstPass } from './ranking/first-pass.ts';
import { breakTie, weigh } from './ranking/standing.ts';
import type { Searcher } from './searcher.ts';
import { NUDGE } from './weights.ts';

/** How much memory bears on a prompt. */
export interface Bearing {
  /** Notes, decision records and other saved memories. */
  saved: number;
  /** Past sessions. */
  sessions: number;
  commits: number;
}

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
  const facets = findBearingRows(
    searcher,
    words.map(([, word]) => word),
  )
    .map((row) => searcher.corpus.facet(row))
    .filter(({ role }) => role === 'saved' || !onlySaved);
  if (!facets.length) return undefined;
  const history = facets.filter(({ kind }) => kind === 'turn' || kind === 'digest');
  return {
    saved: facets.filter(({ kind }) => kind === 'memory').length,
    sessions: new Set(history.map(({ session }) => session)).size,
    commits: facets.filter(({ kind }) => kind === 'commit').length,
  };
}

// It runs on every prompt and only counts, so it makes the first pass alone, over the words' own forms.
function findBearingRows(searcher: Searcher, words: string[]): number[] {
  const { corpus } = searcher;
  const concepts = words.map((word) => ({
    weight: 1,
    lists: [{ found: searcher.lexicon().forms(word), counts: 1 }],
    words: [word],
  }));
  const { scored, share, terms } = firstPass(searcher, concepts);
  const { final, saved } = weigh(corpus, scored, () => true);
  const rowAt = (at: number): number => scored.rows[at] as number;
  const listBest = (scores: Float64Array, least: number): number[] => {
    const rows: number[] = [];
    for (const at of listBestFirst(scores, (a, b) => breakTie(corpus, rowAt(a), rowAt(b))))
      if (rows.push(rowAt(at)) === NUDGE.hits) break;
    return rows.filter(
      (row) =>
        share(row) >= least && terms.filter(({ rows: holding }) => holding.includes(row)).length >= NUDGE.fewestWords,
    );
  };
  const ofSaved = new Float64Array(final.length);
  for (const at of saved) [ofSaved[at], final[at]] = [final[at] as number, 0];
  // Among few notes most words are stored nowhere, and so weigh most. So a saved memory needs a smaller share.
  return [...listBest(ofSaved, NUDGE.leastShareOfSaved), ...listBest(final, NUDGE.leastShare)];
}
