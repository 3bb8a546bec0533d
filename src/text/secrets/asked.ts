// A secret that only the turn before it gives away: the agent asks for one, and the person answers.
import { OPENS_NOTHING } from './names.ts';
import type { SecretSpan } from './spans.ts';
import { findWords, Grade, gradeValue } from './values.ts';

// The word must end its phrase: `the password policy` and `the key insight` are no secrets.
const SECRET =
  /(?:\b|_)(?:pass(?:word|phrase|code)|token|secret|key|credentials|PIN)\b[`*]{0,2}(?= ?(?:[^\w\s-]|$)| (?:for|of|to|here|below|that|so|and|or|should|do|you|from|in|on|if|when|again|now|please)\b)/i;
const REQUEST =
  /\b(?:paste|send|enter|provide|share|supply|(?:give|tell) me|I(?:'ll| will)? need|waiting for|what(?: is|'s| was| are))\b|\b(?:your|which|what) (?:\w+ )?password|^(?:\S+ ){0,2}\S+\?$/i;
const REQUEST_FOR_IT = /\b(?:paste|send|enter|provide|share) (?:it|them|that)\b/i;
/** A request stands at the end of what the agent says. */
const CLOSING_CHARACTERS = 400;

/** Whether the agent ends by asking for a secret: `Please paste the password.` */
export function asksForSecret(reply: string): boolean {
  const closing = reply.slice(-CLOSING_CHARACTERS);
  const sentences = closing.split(/(?<=[.?!])\s|\n/).filter(speaksOfSecret);
  return sentences.some((sentence) => REQUEST.test(sentence) || REQUEST_FOR_IT.test(closing));
}

function speaksOfSecret(sentence: string): boolean {
  const at = sentence.search(SECRET);
  return at >= 0 && !OPENS_NOTHING.test(sentence.slice(0, at));
}

const LONGEST_ANSWER = 500;
/** An answer that is one word or number, perhaps after `it's` or `sure:`. */
const ONE_WORD = /^(?:(?:\w{1,9}[,:]|it'?s|it is)\s+){0,2}["'`]?([^\s"'`]{6,200}?|\d{4,5})["'`]?\.?$/di;
/** Words with none of the short ones that a sentence needs. */
const PASSPHRASE = /^((?:\p{L}{4,20} ){3,9}\p{L}{4,20})$/du;
const GOES_ON = /^(?:continue|proceed|cancel|thanks|[a-z]+ed)\W?$/i;

/** The secrets in the answer to a request for one: all of it, or each word that no sentence would have. */
export function answeredSecrets(text: string): SecretSpan[] {
  if (text.length > LONGEST_ANSWER) return [];
  const whole = (ONE_WORD.exec(text) ?? PASSPHRASE.exec(text))?.indices?.[1];
  const answer = whole ? text.slice(...whole) : '';
  if (whole && gradeValue(answer, true) > Grade.harmless && !GOES_ON.test(answer)) return [whole];
  return findWords(
    text,
    /(?<![^\s=])(?=\S{6})/g,
    (word) => word.grade >= Grade.madeUp && /\d|[!#$%^&*]./.test(word.text),
  );
}
