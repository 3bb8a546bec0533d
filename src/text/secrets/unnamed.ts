// Secrets that no name gives away. They are told from ids by how random they are and where they stand.
import { findSpans, type SecretSpan } from './spans.ts';
import { findWords, Grade, gradeValue, isLabelledAsId, looksRandom, NAMES_AN_ID } from './values.ts';

/** Providers' ids are shorter than this, and nearly all of their keys are not. */
const SHORTEST_KEY = 28;
const FILE_EXTENSION = /\.[a-z][a-z\d]{0,4}$/;

/** Whether a word is random as a whole. A name that holds a hash, a UUID or a ULID is not. */
const isDrawn = (word: string): boolean =>
  !FILE_EXTENSION.test(word) &&
  looksRandom(word.replace(/(?:[\da-f]{4,8}-){4}[\da-f]{12}|[\da-f]{7,}|\b0[\dA-Z]{25}\b/gi, '0'));

const hasIdPrefix = (word: string): boolean =>
  word
    .split(/[_.:-]/, 3)
    .slice(0, -1)
    .some((part) => NAMES_AN_ID.test(part));

/** A word that is long enough to be a key. One beside a slash is part of a path. */
const LONG_WORD = /(?<![\w+/.@-])\w[\w.-]{22,300}[\w-](?![\w/@-]|\.\w)/g;
/** Up to four short parts that say whose key it is, and the rest. */
const PREFIXED = /^((?:[A-Za-z][a-z]{0,11}\d{0,2}[_.-]|[A-Z]{2,8}[_-]){1,4})(.{20,})$/;
const SAYS_KEY = /(?:key|token|secret|auth|(?<![a-z])(?:live|sk|pat|pw))[_.-]$/i;

/** The keys of any provider: a short prefix, and then more random text than an id needs. */
export function prefixedKeys(text: string): SecretSpan[] {
  return findSpans(text, LONG_WORD, ({ 0: word, index }, end) => {
    const [, prefix = '', body = ''] = PREFIXED.exec(word) ?? [];
    if (!body || hasIdPrefix(word) || isLabelledAsId(text, index)) return undefined;
    // Cache keys and the names of builds end in a hash too, but their prefix is longer or has hyphens.
    const isKey = /^(?=.{32})[\da-f]{24,}(?:[_-][\da-f]{8,})?$/.test(body)
      ? /^(?:[a-z]{2,8}\d?_(?:\w\w_)?|[A-Z]{3,5}-)$/.test(prefix) || SAYS_KEY.test(prefix)
      : (body.length >= SHORTEST_KEY || SAYS_KEY.test(prefix)) && isDrawn(body);
    return isKey && gradeValue(word, true) > Grade.harmless ? [index, end] : undefined;
  });
}

const URL_PATH = /:\/\/([\w.:-]{1,200})(\/[\w/.:@~%=+-]{16,500})/g;
// Telegram puts `bot` before its token. What a plural such as `/deliveries` follows is an id.
const LONG_SEGMENT = /(?<=\/(?:bot)?(?!bot))[\w:-]{16,}(?![\w:-]|\.\w|\/[a-z]{2,20}[^su\W]s\b)/g;
const TAKES_KEY = /(?:^|[/.])(?:(?:incoming)?(?:web)?hooks?|(?:\w+-)?ping|key|token|secret|trigger|rpc)[/.]|\/v\d\/$/i;

/** The keys in the paths of URLs. An id follows the name of what it is an id of, as in `/users/…`, and a key does not. */
export function keysInUrls(text: string): SecretSpan[] {
  return [...text.matchAll(URL_PATH)].flatMap(({ 1: host = '', 2: path = '', index }) =>
    findSpans(path, LONG_SEGMENT, ({ 0: segment, index: at }, end) => {
      const before = host + path.slice(0, at);
      const parent = at > 1 ? (before.split('/').at(-2) ?? '') : '';
      if (NAMES_AN_ID.test(parent) || hasIdPrefix(segment)) return undefined;
      const mayBeKey = !parent.endsWith('s') && (at === 1 || segment.length > SHORTEST_KEY || /\bapi\b/.test(before));
      const isKey = TAKES_KEY.test(before)
        ? isDrawn(segment) || /^(?=.*[a-f])[\da-f-]{20,}$/.test(segment)
        : mayBeKey && isDrawn(segment) && gradeValue(segment, true) === Grade.random;
      const start = index + '://'.length + host.length;
      return isKey ? [start + at, start + end] : undefined;
    }),
  );
}

/** A word is nearly alone among this many. */
const FEW_WORDS = 15;
const SHORTEST_ALONE = 16;
/** Letters, digits and a mark that no id has. */
const LIKE_PASSWORD = /^(?=.*[A-Za-z])(?=.*\d)(?=.*(?:[!$&*;]|[#^]\D|[A-Za-z]%))[^=]{8,27}$/;
/** The characters of a key. One that starts with words, as a branch does, or as a C++ symbol is a name. */
const LIKE_KEY = /^(?![a-z]{3,}[/-][a-z]{3,}[/-]|_Z|&)[\w+/.:~!#$%^&*@;-]+(?:=\w{0,8}=?)?$/;
/** Hex that is no plain hash, since a few letters go with it. */
const MARKED_HEX = /^(?![\da-f]+$)(?:[a-z]{3,5}-?[\da-f]{32,}|[\da-f]{32}-[a-z]{2}\d{1,2})$/;

/** The random words of a prompt. The fewer words stand beside one, the less it must look like a key. */
export function typedSecrets(text: string): SecretSpan[] {
  // The lines of a certificate are random too, and so are the ids in pasted JSON.
  if (text.includes('-----BEGIN CERTIFICATE')) return [];
  const words = text.trim().split(/\s+/, FEW_WORDS + 1).length;
  const isShort = words <= FEW_WORDS;
  return findWords(
    text,
    isShort ? /(?<!\S|": )\(?(?=\S{8})/g : /(?<!\S|": )\(?(?=\S{28})/g,
    ({ text: word, grade }) => {
      if (hasIdPrefix(word)) return false;
      if (isShort && LIKE_PASSWORD.test(word)) return grade >= (words === 1 ? Grade.madeUp : Grade.random);
      if (MARKED_HEX.test(word)) return isShort && !/cache/i.test(text);
      const isLong = word.length >= (isShort ? SHORTEST_ALONE : SHORTEST_KEY);
      return isLong && grade === Grade.random && LIKE_KEY.test(word) && isDrawn(word);
    },
  );
}
