// What a text does, as far as its grammar shows. No word that is listed here names a subject.
import { isRoutineStem } from './routine-words.ts';
import { stemOf } from './stem.ts';
import { isStopWord } from './stop-words.ts';
import { tokenize } from './tokens.ts';

/** It ends in a question mark. */
export const ASKS = 1;
/** It gives a reason or names an alternative, as decisions and diagnoses do. */
export const EXPLAINS = 2;
/** It only asks for a routine step, as "can you commit?" does. */
export const IS_CHORE = 4;

const LONGEST_CHORE = 60;
const isChore = (text: string): boolean =>
  text.length <= LONGEST_CHORE && tokenize(text).every(({ word }) => isStopWord(word) || isRoutineStem(stemOf(word)));

const CONNECTIVE = /\b(?:because|since|so that|instead|rather than)\b/i;

/** The cues of a text, as bits. */
export function cuesOf(text: string, isPersons: boolean): number {
  const asks = /[?？؟]/.test(text.slice(-1)) ? ASKS : 0;
  if (isPersons) return asks | (isChore(text) ? IS_CHORE : 0);
  return asks | (CONNECTIVE.test(text) ? EXPLAINS : 0);
}
