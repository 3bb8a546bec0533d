// The ways in which people point at earlier work without naming its subject.
import { subjectWords } from '../text/routine-words.ts';
import type { Searcher } from './searcher.ts';
import { findLastWork, type LastWork } from './sessions.ts';
import { NUDGE } from './weights.ts';

const WHERE_WE_WERE = [
  String.raw`where (?:were|was|did|had|are) (?:we|i|you)(?: (?:leave off|left off|stop|get to|up to|at))?(?=\W*$|[.?!]| (?:with|on|last|yesterday)\b)`,
  "where (?:we|i)(?:['’]?re| are| were| was| got)? (?:at|up to|to|stopped)",
  '(?:we|i|you) (?:left|leave) off',
  '(?:we|i) (?:were|was) (?:working on|doing|in the middle of)',
  'what (?:were|was) (?:we|i) (?:working on|doing)',
  '(?:our|my|your|(?:in|from) the) (?:last|previous|earlier) (?:session|conversation|chat)',
  'catch me up',
];

const ASKS_WHERE_WE_WERE = new RegExp(String.raw`\b(?:${WHERE_WE_WERE.join('|')})\b`, 'i');

/** Whether a text asks where the work stood, and names no subject. */
export const asksOnlyWhereWeWere = (text: string): boolean =>
  ASKS_WHERE_WE_WERE.test(text) && !subjectWords(text.replace(ASKS_WHERE_WE_WERE, '')).length;

// A branch that was built on another says so nowhere in git. Only earlier sessions know which that is.
const PARENT_BRANCH =
  /\b(?:(?:parent|base|upstream) (?:branch|pr)|(?:merge|rebase|conflicts?) (?:\w+ ){0,3}parent|stacked (?:on|branch|pr))/i;
const OWN_BRANCH = /\b(?:this|our|my|the current|in the|on the) (?:branch|pr|pull request)\b/i;
/** What follows this is mostly pasted. */
const OPENING_CHARACTERS = 300;

/** The earlier sessions whose work a prompt goes on with, though it may share no word with them. */
export function findWorkThatGoesOn(searcher: Searcher, prompt: string): LastWork | undefined {
  const opening = prompt.slice(0, OPENING_CHARACTERS);
  const pointsBack = ASKS_WHERE_WE_WERE.test(opening) || PARENT_BRANCH.test(opening);
  // "Push this branch" is only a step.
  const namesBranch = OWN_BRANCH.test(opening) && subjectWords(prompt).length >= NUDGE.fewestWords;
  const work = pointsBack || namesBranch ? findLastWork(searcher) : undefined;
  return work?.sessions.length && (pointsBack || work.isOnBranch) ? work : undefined;
}
