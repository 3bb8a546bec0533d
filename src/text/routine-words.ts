import { stemOf } from './stem.ts';
import { isStopWord } from './stop-words.ts';
import { tokenize } from './tokens.ts';

// What people say to an agent in any project: the everyday steps of the work, and the small talk around them.
const ROUTINE = [
  'run rerun test suite unit lint linter format formatter typecheck build rebuild compile install start stop restart',
  'git commit amend push pull fetch rebase merge squash stash stage branch checkout main master origin status diff log',
  'pr ci undo revert open create make add update fix check show list print clean tidy save file code change message',
  'yes yeah yep no ok okay sure please thanks thank good great nice fine cool perfect lgtm look sound work go ahead',
  'continue proceed resume again try now next first last up down out off over back let lets get keep everything pass',
];
let stems: Set<string> | undefined;

/** Whether a stem says nothing of what a prompt is about. A search still uses such words. */
export function isRoutineStem(stem: string): boolean {
  stems ??= new Set(ROUTINE.join(' ').split(' ').map(stemOf));
  return stems.has(stem);
}

/** The distinct stems of a text's words, without stop words, each with one word that has it. */
export function wordsByStem(text: string): Map<string, string> {
  return new Map(tokenize(text).flatMap(({ word }) => (isStopWord(word) ? [] : [[stemOf(word), word]])));
}

/** The words that say what a text is about, one for each stem. A small number only points at an item of a list. */
export const subjectWords = (text: string): string[] =>
  [...wordsByStem(text)].flatMap(([stem, word]) => (isRoutineStem(stem) || /^\d{1,2}$/.test(stem) ? [] : word));

/** Whether a prompt opens with one of the words with which English answers or joins on to what was just said. */
export const isReply = (prompt: string): boolean =>
  /^(?:yes|yeah|yep|no|nope|not|sorry|but|and|or|also|so|then|what about)(?=[\s,.!:]|$)/i.test(prompt);
