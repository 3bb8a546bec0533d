import { isRoutineStem, subjectWords } from '../text/routine-words.ts';
import { stemOf } from '../text/stem.ts';
import { isStopWord } from '../text/stop-words.ts';
import { tokenize } from '../text/tokens.ts';
import { countIn } from './ranking/bm25.ts';
import { countTerms, firstPass, shareOf } from './ranking/first-pass.ts';
import { bestFirst, weigh } from './ranking/standing.ts';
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

/** Whether a prompt asks no question and names nothing: its words are all in the dictionary, and none is part of a path or flag. */
async function isPlainOrder(prompt: string): Promise<boolean> {
  if (/[?？؟`/_]|--|^(?:why|how|what|where|when|which|who)\b/i.test(prompt)) return false;
  const { isEnglish } = await import('../text/english-words.ts');
  return tokenize(prompt).every(({ word }) => isStopWord(word) || isRoutineStem(stemOf(word)) || isEnglish(word));
}

/** Counts the best hits that hold a fair share of what a prompt is about. Gives nothing if there is none. */
export async function bearingOf(searcher: Searcher, prompt: string): Promise<Bearing | undefined> {
  const words = subjectWords(prompt).slice(0, NUDGE.mostWords);
  if (words.length < NUDGE.fewestWords) return undefined;
  // A long history holds any two or three everyday words somewhere. Only a saved memory can bear on so short an order.
  const onlySaved = words.length <= NUDGE.wordsOfShortOrder && (await isPlainOrder(prompt));
  const facets = findBearingRows(searcher, words)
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
  const concepts = words.map((word) => ({ weight: 1, found: searcher.lexicon().forms(word), words: [], standIns: [] }));
  const terms = countTerms(searcher, concepts);
  const { saved, others, scoreOf } = weigh(corpus, firstPass(searcher, terms), () => true);
  const holdsEnough = (row: number, leastShare: number): boolean =>
    shareOf(terms, row) >= leastShare && terms.filter(({ counts }) => countIn(counts, row)).length >= NUDGE.fewestWords;
  function listBest(rows: number[], leastShare: number): number[] {
    const best: number[] = [];
    for (const row of bestFirst(corpus, rows, scoreOf)) if (best.push(row) === NUDGE.hits) break;
    return best.filter((row) => holdsEnough(row, leastShare));
  }
  // Among few notes most words are stored nowhere, and so weigh most. So a saved memory needs a smaller share.
  return [...listBest(saved, NUDGE.leastShareOfSaved), ...listBest(others, NUDGE.leastShare)];
}
