// The ways in which people point at earlier work without naming its subject.
import { subjectWords } from '../text/routine-words.ts';

const WHERE_WE_WERE = [
  String.raw`where (?:were|was|did|had|are) (?:we|i|you)(?: (?:leave off|left off|stop|get to|up to|at))?(?=\W*$|[.?!]| (?:with|on|last|yesterday)\b)`,
  "where (?:we|i)(?:['’]?re| are| were| was| got)? (?:at|up to|to|stopped)",
  '(?:we|i|you|it|things) (?:left|leave) off',
  '(?:we|i) (?:were|was) (?:working on|doing|in the middle of)',
  'what (?:were|was) (?:we|i) (?:working on|doing)',
  '(?:last|previous|earlier|other) (?:session|conversation|chat)(?! id)',
  'catch (?:me )?up',
];

const ASKS_WHERE_WE_WERE = new RegExp(String.raw`\b(?:${WHERE_WE_WERE.join('|')})\b`, 'i');

/** Whether a text asks where the work stood, and names no subject. */
export const asksOnlyWhereWeWere = (text: string): boolean =>
  ASKS_WHERE_WE_WERE.test(text) && !subjectWords(text.replace(ASKS_WHERE_WE_WERE, '')).length;
