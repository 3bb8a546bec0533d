import { findSpans, isPlaceholder, matchAt, type SecretSpan } from './spans.ts';

/** A value given to a name that speaks of a secret. */
interface Assignment {
  /** The word in the name that does so. */
  word: string;
  separator: string;
  value: string;
  /** The character after the value. */
  next: string;
}

const SECRET_WORD =
  /pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|auth(?:orization)?|(?:api|private|access|account|signing|encryption|master)[_ -]?key/gi;
// The rest of the name, then `=`, `:`, `=>`, `is`, or the space after a flag.
const SEPARATOR =
  /((?:[_A-Z\d-][\w-]{0,40})?)(?:\\?["'`]|\*\*)?\]?([ \t]{0,8}(?:=>|:=|=(?![=>~])|:(?!:)(?:\*\*(?= ))?|：)[ \t]{0,8}| (?:is|was|to):? | )/y;
// A name that goes on like this holds something about a secret, and not the secret.
const ABOUT_A_SECRET =
  /(?:^|[_-])(?:file|filename|path|dir|ur[li]|endpoint|name|id|arn|ref|type|kind|count|limit|len|length|size|ttl|at|in|ms|time|timeout|expiry|seconds|env|var|header|field|label|prefix|policy|mode|method|provider|host|port|user|usage|budget|rate|version|regex|pattern|error|message|enabled|required|commit|sha)s?$/i;
const QUOTED = /(\\?["'`]|[“‘])((?:[^"'`”’\\\n]|(?!\1)["'`\\]){1,200}?)(?:\1|[”’])/y;
const BARE = /(\\?["'`])?([^\s"'`,;&<>()[\]{}\\|，。]{1,200})/y;
const REST_OF_VALUE = /[^\s"'`,;]*/y;

const LANGUAGE_WORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|str|string|text|int|number|bool|boolean|bytes|any|unknown|required|optional|empty|unset|await|new|self|this|include|omit|same-origin|varchar|write|read|value|input|(?:u?int|[ui]|base|sha-?|md|utf-?|argon|oauth|[hre]s)\d{1,3}(?:id|array)?)$/i;
const PATH_OR_URL =
  /^(?:(?:~|\.{1,2})\/|\/[a-z._-]{1,20}(?:\/|$)|[A-Z]:(?:[\\/]|$)|[a-z]{2,10}:\/\/|[\w./-]+\.(?:json|ya?ml|pem|key|txt|env|[jt]s|py|go|md)(?::\d+)*$)/;
const MEMBER = /^[A-Za-z_$@][\w$]{0,30}(?:(?:[?!]?\.|::)[A-Za-z_$][\w$]{0,30})+!?$/;
const WORDS = /^[*@:-]{0,2}[A-Za-z_][A-Za-z_/-]*[?!]?$/;
const VARIABLE = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;

/** The values in `DB_PASSWORD=…`, `"apiKey": "…"`, `--token …` and `the password is …`. */
export function assignedSecrets(text: string): SecretSpan[] {
  return findSpans(text, SECRET_WORD, ({ 0: word, index }, wordEnd) => {
    const joint = matchAt(text, SEPARATOR, wordEnd);
    if (!joint) return undefined;
    const [whole, suffix = '', separator = ''] = joint;
    if (!isSecretName(text.slice(Math.max(index - 24, 0), index), word, suffix, separator)) return undefined;
    const at = wordEnd + whole.length;
    const quoted = matchAt(text, QUOTED, at);
    const [, quote = '', found] = quoted ?? matchAt(text, BARE, at) ?? [];
    if (!found) return undefined;
    const value = quoted ? found : found.replace(/[.:]$/, '');
    const [start, end] = [at + quote.length, at + quote.length + value.length];
    const assignment = { word, separator, value, next: text.charAt(end) };
    if (!isValue(value) || !(quoted ? isQuotedSecret(assignment) : isBareSecret(assignment))) return undefined;
    return [start, !quoted && goesOn(assignment, text, end) ? end + restOf(text, end) : end];
  });
}

function isSecretName(before: string, word: string, suffix: string, separator: string): boolean {
  if (separator === ' ' && !/(?:^|\s)--[\w-]*$/.test(before)) return false;
  if (/^S(?:_|$)|^(?:IZ|OR)/.test(suffix) || ABOUT_A_SECRET.test(suffix.replace(/([a-z])(?=[A-Z])/g, '$1_')))
    return false;
  // `pass` and `pwd` are everyday words, unless they end a longer name.
  if (/^(?:pass|pwd)$/i.test(word)) return suffix === '' && /[A-Za-z]_$/.test(before);
  // `/etc/passwd: …` is a path, but npm's `//host/:_authToken=` and a URL's `?token=` are not.
  return !before.endsWith('/');
}

const isPassword = (word: string): boolean => /^p[aw]/i.test(word);
const isAssigned = (separator: string): boolean => /[=:：]/.test(separator);
const namesSecret = (value: string): boolean => /pass|pwd|secret|token|credential|auth|key/i.test(value);

const isValue = (value: string): boolean =>
  value.length >= 4 &&
  !isPlaceholder(value) &&
  !LANGUAGE_WORD.test(value) &&
  !PATH_OR_URL.test(value) &&
  !(VARIABLE.test(value) && namesSecret(value));

function isQuotedSecret({ word, separator, value }: Assignment): boolean {
  if (/^[\s,;:)+]|\$\{/.test(value)) return false;
  if (isPassword(word)) return !/\bpassword\b/i.test(value) || /\d/.test(value);
  if (/\s/.test(value)) return false;
  if (/^(?:token|auth|cred)/i.test(word) || !isAssigned(separator)) return looksRandom(value);
  return value.length >= 6;
}

function isBareSecret({ word, separator, value, next }: Assignment): boolean {
  const isCall = /^[([<]$/.test(next) && /^[\w$.:?!]+$/.test(value);
  if (isCall || (MEMBER.test(value) && !/\d.*\d.*\d/.test(value)) || value.startsWith('--')) return false;
  if (/^[\d._-]+$/.test(value)) return isPassword(word) ? isAssigned(separator) : value.length >= 16;
  if (!WORDS.test(value)) return isPassword(word) ? /^[!-~]+$/.test(value) : looksRandom(value);
  // Letters alone may be a variable or the start of a sentence, so only the form of a setting gives them away.
  const endsLine = /^[\r\n]?$/.test(next);
  if (separator === '=' && word === word.toUpperCase()) return true;
  if (namesSecret(value)) return false;
  if (!isAssigned(separator)) return isPassword(word) && separator === ' ' && value.length >= 8;
  if (!isPassword(word)) return looksRandom(value) || (endsLine && value.split('-').length > 2);
  return separator === '=' ? !/^[,)]$/.test(next) : endsLine && (separator.includes(':') || value.length >= 16);
}

const looksRandom = (value: string): boolean =>
  /^[!-~]+$/.test(value) &&
  ((value.length >= 6 && /\d/.test(value) && /[A-Za-z]/.test(value)) ||
    (/^[A-Za-z\d+/=]{16,}$/.test(value) && !namesSecret(value) && !/^[a-z]+(?:[A-Z][a-z]+)+$/.test(value)));

// A long value was judged by its opening, and a password may hold the marks that end other values.
const goesOn = ({ word, value, next }: Assignment, text: string, end: number): boolean =>
  value.length >= 199 ||
  (isPassword(word) && /^[&(<[{|]$/.test(next) && !/^&(?:&|\w+=)/.test(text.slice(end, end + 40)));

const restOf = (text: string, at: number): number => matchAt(text, REST_OF_VALUE, at)?.[0].length ?? 0;
