import { fold, isAscii } from './fold.ts';

/** A word, or one character of a script that is written without spaces. */
export interface Token {
  /** Folded. */
  word: string;
  /** The folded parts of `parseHTTPBody`. */
  parts: string[];
  /** The word with the dots or hyphens that lead it, as in `.env` and `--force`. */
  marked: string | undefined;
  /** It continues the token before it, as `json` does in `write_json`. */
  joined: boolean;
  unspaced: boolean;
  start: number;
  end: number;
}

const LONGEST_WORD = 80;
const MOST_PARTS = 10;

// A word may end in `#` or `++` (C#, C++), or in an English contraction.
const ENDING = String.raw`(?:(?:\+\+|(?<=\b[a-zA-Z])#)(?![a-zA-Z])|['’](?:[sdmtSDMT]|re|ve|ll)\b)?`;
const ASCII_WORDS = new RegExp(`[a-zA-Z0-9]+${ENDING}`, 'g');
const UNSPACED_SCRIPTS = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar'];
const UNSPACED = `${UNSPACED_SCRIPTS.map((name) => String.raw`\p{sc=${name}}`).join('')}ーｰﾞﾟ`;
/** Common dashes, quotes, arrows, box lines and emoji. None of them is part of a word. */
const SYMBOLS =
  /[\xa0-\xa9\xb0\xb7\xd7\u2010-\u2027\u2190-\u245f\u2500-\u2775\u2794-\u2bff]\ufe0f?|\ud83d[\udc00-\udfff]/g;
let unicodeWords: RegExp | undefined;

// The Unicode pattern takes milliseconds to compile, and most text can do without it.
function wordPattern(text: string): RegExp {
  if (isAscii(text) || isAscii(text.replace(SYMBOLS, ''))) return ASCII_WORDS;
  const spaced = String.raw`[[\p{L}\p{N}]--[${UNSPACED}]]`;
  unicodeWords ??= new RegExp(
    String.raw`([${UNSPACED}][${UNSPACED}\p{M}]{0,999})|${spaced}[${spaced}\p{M}]{0,999}${ENDING}`,
    'gv',
  );
  return unicodeWords;
}

/** The tokens of a text, in order. Each takes one position. */
export function tokenize(text: string): Token[] {
  if (/^[a-z]{1,40}[,.]?$/.test(text)) return [plainWord(text.replace(/[,.]/, ''))];
  const tokens: Token[] = [];
  let last = 0;
  const pattern = wordPattern(text);
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (match[1]) addCharacters(tokens, match[1], match.index);
    else addWord(tokens, match[0], match.index, text.slice(last, match.index));
    last = match.index + match[0].length;
  }
  return tokens;
}

// Most chunks of text are one such word, and need none of the rest.
const plainWord = (word: string): Token => ({
  word,
  parts: [],
  marked: undefined,
  joined: false,
  unspaced: false,
  start: 0,
  end: word.length,
});

function addCharacters(tokens: Token[], run: string, start: number): void {
  const end = start + run.length;
  let at = start;
  for (const word of fold(run)) {
    const next = Math.min(at + word.length, end);
    tokens.push({ word, parts: [], marked: undefined, joined: at > start, unspaced: true, start: at, end: next });
    at = next;
  }
}

function addWord(tokens: Token[], written: string, start: number, gap: string): void {
  const bare = /['’]/.test(written) ? written.replace(/['’]t$/i, 't').replace(/['’].*/, '') : written;
  const word = fold(bare.slice(0, LONGEST_WORD));
  if (!word) return;
  const joined = tokens.at(-1)?.unspaced === false && /^[-_./:@\\#=\u2010\u2011]{1,3}$/.test(gap) && gap !== '...';
  const mark = joined && !/[/\\]\.$/.test(gap) ? undefined : /(?:^|[^.-])(\.|--?)$/.exec(gap.slice(-3))?.[1];
  const marked = mark && mark + word;
  tokens.push({
    word,
    parts: splitCamelCase(bare),
    marked,
    joined,
    unspaced: false,
    start,
    end: start + written.length,
  });
}

function splitCamelCase(word: string): string[] {
  if (word.length > LONGEST_WORD || !/.[A-Z]/.test(word) || !/[a-z]/.test(word)) return [];
  // A lone `s` after capitals is a plural (URLs), not the start of a part.
  const parts = word.split(/(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])(?![A-Z]s(?![a-z]))/);
  return parts.length > 1 && parts.length <= MOST_PARTS ? parts.map(fold) : [];
}

/** Whether a token may be so long that its `word` holds only its start. */
export const isCutShort = ({ start, end, unspaced }: Token): boolean => !unspaced && end - start > LONGEST_WORD;

/** Every word under which a token can be found: itself, its parts, and the halves of `v2` or `30s`. */
export function wordsOf({ word, parts, marked }: Token): string[] {
  if (!parts.length && !marked && !/\d/.test(word)) return [word];
  const halves = /^([a-z]+)(\d+)$|^(\d+)([a-z]+)$/.exec(word)?.slice(1) ?? [];
  return [...new Set([word, ...parts, marked, ...halves])].filter((each) => each !== undefined);
}
