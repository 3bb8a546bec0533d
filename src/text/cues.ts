// What a text does, as far as its grammar shows. Each list is a small class of English words, and none names a subject.
import { isRoutineStem } from './routine-words.ts';
import { stemOf } from './stem.ts';
import { isStopWord } from './stop-words.ts';
import { tokenize } from './tokens.ts';

/** It ends in a question mark. */
export const ASKS = 1;
/** It gives a reason or names an alternative, as decisions and diagnoses do. */
export const EXPLAINS = 2;
/** It demands or forbids something. */
export const DIRECTS = 4;
/** It only asks for a routine step, as "can you commit?" does. */
export const IS_CHORE = 8;

const LONGEST_CHORE = 60;
const isChore = (text: string): boolean =>
  text.length <= LONGEST_CHORE && tokenize(text).every(({ word }) => isStopWord(word) || isRoutineStem(stemOf(word)));

const CONNECTIVE = /\b(?:because|since|so that|instead|rather than)\b/i;
const OBLIGATION = 'should(?:n.?t)?|shall|must|ought|always|never|prefer\\w*|wish\\w*|want(?:s|ed)';
const DIRECTIVE = new RegExp(`\\b(?:${OBLIGATION}|want|don.?t|not?|only|instead|rather)\\b`, 'i');
// A failing test prints "got 1, want 2", so `want` counts only in a question, and nothing counts between quotes.
const ABOUT_A_WISH = new RegExp(`\\b(?:${OBLIGATION}|may|want(?=.*\\?))\\b`, 'i');

/** The cues of a text, as bits. Only the person can direct. */
export function cuesOf(text: string, isPersons: boolean): number {
  const asks = /[?？؟]/.test(text.slice(-1)) ? ASKS : 0;
  if (isPersons) return asks | (DIRECTIVE.test(text) ? DIRECTS : 0) | (isChore(text) ? IS_CHORE : 0);
  return asks | (CONNECTIVE.test(text) ? EXPLAINS : 0);
}

/** Whether a query asks what is wanted or allowed, and not what happened. */
export const asksAboutWishes = (query: string): boolean => ABOUT_A_WISH.test(query.replace(/"[^"]*"|`[^`]*`/g, ''));
