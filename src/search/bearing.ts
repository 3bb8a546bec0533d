import { isRoutineStem, subjectWords, wordsByStem } from '../text/routine-words.ts';
import { stemOf } from '../text/stem.ts';
import { isStopWord } from '../text/stop-words.ts';
import { tokenize } from '../text/tokens.ts';
import { countIn } from './ranking/bm25.ts';
import { countTerms, firstPass, shareOf } from './ranking/first-pass.ts';
import { union } from './ranking/occurrences.ts';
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

/** People say that something has gone wrong in many ways, and seldom in the way in which it was said before. */
const TROUBLE = 'fail failure break broke broken crash error flaky bug wrong'.split(' ');
const isTrouble = (word: string): boolean => TROUBLE.some((each) => stemOf(each) === stemOf(word));

/** Whether a prompt asks no question and names nothing: its words are all in the dictionary, and none is part of a path or flag. */
async function isPlainOrder(prompt: string): Promise<boolean> {
  if (/[?？؟`/_]|--|^(?:how|what|where|when|which|who)\b/i.test(prompt) || asksForCause(prompt)) return false;
  const { isEnglish } = await import('../text/english-words.ts');
  return tokenize(prompt).every(({ word }) => isStopWord(word) || isRoutineStem(stemOf(word)) || isEnglish(word));
}

const asksForCause = (prompt: string): boolean =>
  /\b(?:why|investigate|diagnose|^debug|figure out|find out|look into)\b/i.test(prompt);

// In "why does the build fail", the routine step is the subject.
function chooseWords(prompt: string): string[] {
  const words = subjectWords(prompt);
  const isAboutRoutine = words.length < NUDGE.fewestWords && words.some(isTrouble) && asksForCause(prompt);
  return (isAboutRoutine ? [...wordsByStem(prompt).values()] : words).slice(0, NUDGE.mostWords);
}

/** Counts the best hits that hold a fair share of what a prompt is about. Gives nothing if there is none. */
export async function bearingOf(searcher: Searcher, prompt: string): Promise<Bearing | undefined> {
  const words = chooseWords(prompt);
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
  const lexicon = searcher.lexicon();
  const trouble = words.some(isTrouble) ? [union(TROUBLE.map((word) => lexicon.forms(word)))] : [];
  const named = words.filter((word) => !isTrouble(word)).map((word) => lexicon.forms(word));
  const concepts = [...named, ...trouble].map((found) => ({ weight: 1, found, words: [], standIns: [] }));
  const terms = countTerms(searcher, concepts);
  const { saved, others, scoreOf } = weigh(corpus, firstPass(searcher, terms), () => true);
  const holdsEnough = (row: number, leastShare: number): boolean =>
    shareOf(terms, row) >= leastShare && terms.filter(({ counts }) => countIn(counts, row)).length >= NUDGE.fewestWords;
  function listBest(rows: number[], leastShare: number): number[] {
    const best: number[] = [];
    for (const row of bestFirst(corpus, rows, scoreOf)) if (best.push(row) === NUDGE.hits) break;
    return best.filter((row) => holdsEnough(row, leastShare));
  }
  const leastShare = NUDGE.leastShare * Math.min(1, NUDGE.wordsOfSubject / terms.length);
  // Among few notes most words are stored nowhere, and so weigh most. So a saved memory needs a smaller share.
  return [...listBest(saved, NUDGE.leastShareOfSaved), ...listBest(others, leastShare)];
}
