import { findSpans, matchAt, type SecretSpan } from './spans.ts';

// Each gives the shortest form of a provider's token; the rest of the word goes with it.
const TOKENS = [
  /sk-[\w-]{20}/,
  /[sr]k_(?:live|test)_\w{16}/,
  /whsec_\w{24}/,
  /gh[pousr]_[A-Za-z\d]{20}/,
  /github_pat_\w{22}/,
  /gl(?:pat|rt|dt)-[\w-]{20}/,
  /xox[abeprs]-[A-Za-z\d-]{10}/,
  /xapp-\d-[\w-]{10}/,
  /A[KS]IA[A-Z\d]{16}\b/,
  /AIza[\w-]{30}/,
  /GOCSPX-[\w-]{20}/,
  /ya29\.[\w-]{20}/,
  /(?:npm|hf|gsk|shpat)_[A-Za-z\d]{30}/,
  /xai-[A-Za-z\d]{40}/,
  /pypi-AgE[\w-]{30}/,
  /do[opr]_v1_[a-f\d]{40}/,
  /dckr_pat_[\w-]{20}/,
  /lin_api_\w{30}/,
  /hvs\.[\w-]{24}/,
  /SG\.[\w-]{16,32}\.[\w-]{16}/,
  /AGE-SECRET-KEY-1\w{40}/,
  /eyJ(?<![\w-]eyJ)[\w-]{7}[\w-]*\.[\w-]{8}[\w-]*\.[\w-]/,
];
const TOKEN = new RegExp(String.raw`(?:${TOKENS.map(({ source }) => source).join('|')})[\w-]*`, 'g');
// A name such as `sk-learn-model-selection`.
const HYPHENATED_WORDS = /^sk(?:-[a-z]{1,14}){3,12}(?:-\d{1,4})?$/;
// An example such as `ghp_xxxxxxxxxxxxxxxxxxxx`.
const UNFILLED = /^[\w-]{2,12}[_-]x{10,80}$/i;

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_FOOTER = /-----END [A-Z\d ]{0,40}-----/y;
const KEY_LINE = /(?:\s|\\[nr]){1,40}(?:[A-Za-z\d+/=]{16}[A-Za-z\d+/=]*|(?:Proc-Type|DEK-Info): \S{1,80})/y;

/** The tokens of well-known providers, and JWTs. */
export function providerTokens(text: string): SecretSpan[] {
  return findSpans(text, TOKEN, ({ 0: token, index }, end) =>
    startsWord(text, index) && !HYPHENATED_WORDS.test(token) && !UNFILLED.test(token) ? [index, end] : undefined,
  );
}

// In escaped text, a word also starts after `\n` or `%3D`.
const startsWord = (text: string, at: number): boolean =>
  /(?:^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2})$/.test(text.slice(Math.max(at - 3, 0), at));

/** PEM private keys, to their last line or as far as they were pasted. A header that is only mentioned is no key. */
export function privateKeys(text: string): SecretSpan[] {
  return findSpans(text, KEY_HEADER, ({ index }, body) => {
    const dashes = text.indexOf('-----', body);
    const footer = dashes < 0 ? null : matchAt(text, KEY_FOOTER, dashes);
    if (footer && /[A-Za-z\d+/]{12}/.test(text.slice(body, dashes))) return [index, dashes + footer[0].length];
    let end = body;
    while (matchAt(text, KEY_LINE, end)) end = KEY_LINE.lastIndex;
    return end > body ? [index, end] : undefined;
  });
}
