import { matchAt } from './spans.ts';

/** A name or a word of prose that speaks of a secret. */
export interface Name {
  /**
   * A password may be anything. A secret is usually generated. A hint, such as `key`, often means something else.
   * A session's id may be a cookie, but is more often only a name.
   */
  kind: 'password' | 'secret' | 'hint' | 'session';
  /** The telling word, as it is written. */
  word: string;
  /** The text before the word. */
  before: string;
  /** Whether the name is of the secret itself, as `TOKEN_PROD` is and `TOKEN_ENCODING` may not be. */
  isPlain: boolean;
  end: number;
}

const PASSWORD =
  'pass(?:wor[dt]|wd|phrase|code|out)?|pwd?\\b|psk|identified by|contraseña|senha|пароль|密码|パスワード';
const SECRET = 'secret|token|cred(?:ential)?s?|auth(?:orization)?|bearer';
const HINT = 'key|cookie|salt|pepper|login|hmac|sign(?:ature|ing)|sessid|sig\\b|pat\\b';
const SESSION = 'session[_-]?id|\\bsid\\b';
export const TELLING_WORD = new RegExp(`${PASSWORD}|${SECRET}|${HINT}|${SESSION}`, 'gi');

const IS_PASSWORD = new RegExp(`^(?:${PASSWORD})$`, 'i');
const IS_SECRET = new RegExp(`^(?:${SECRET})$`, 'i');
const IS_SESSION = new RegExp(`^(?:${SESSION})$`, 'i');
const SUFFIX = /[\w-]{0,40}/y;
const QUALIFIER = /^(?:[_-]?(?:\d+|prod|production|staging|dev|test|local|admin|root|old|new|base|value))?$/i;
// `keyboard`, `AUTHOR` and `bypass` hold a telling word by chance.
const GOES_ON = /^s?[a-rt-z]|^(?:IZ|OR|ED|BOARD|WORD)/;
const ENDS_ANOTHER_WORD = /(?:\b(?:by|com|sur|mon|hot)|cross[_-]?)$/i;
export const KIND_OF_KEY =
  /(?:api|app|private|access|account|secret|signing|encryption|master|licen[sc]e|auth)[_ -]?$/i;
// A `cache_key` or a `nextPageToken` opens nothing.
export const OPENS_NOTHING =
  /(?:pub|public|publishable|cache|primary|foreign|sort|partition|idempotency|object|s3|row|routing|dedupe?|host|gpg|page|next|continuation)[_ -]?$/i;
// A name that ends like this holds something about a secret, and not the secret.
const ABOUT_A_SECRET =
  /_(?:file|filename|path|dir|ur[li]|endpoint|name|id|arn|ref|type|kind|count|limit|len|length|size|ttl|at|in|ms|time|timeout|expiry|days|seconds|env|var|header|field|label|prefix|policy|mode|method|provider|backend|store|hasher|encoder|algorithm|host|port|user|username|usage|budget|rate|version|regex|pattern|error|message|prompt|stdin|enabled|required|commit|sha\d*|fingerprint)s?$/i;

/** The name around a match of `TELLING_WORD`, if it does speak of a secret. */
export function readName(text: string, word: string, at: number): Name | undefined {
  const suffix = matchAt(text, SUFFIX, at + word.length)?.[0] ?? '';
  if (suffix && (GOES_ON.test(suffix) || ABOUT_A_SECRET.test(suffix.replace(/-|(?=[A-Z][a-z]|ID|URL)/g, '_'))))
    return undefined;
  const before = text.slice(Math.max(at - 24, 0), at);
  if (isEverydayWord(word, before, text.slice(at + word.length, at + word.length + 3))) return undefined;
  const kind = classify(word, before, suffix);
  return kind && { kind, word, before, isPlain: QUALIFIER.test(suffix), end: at + word.length + suffix.length };
}

// `the tests pass`, `PASS: TestLogin` and `identified by its name` speak of no password.
function isEverydayWord(word: string, before: string, after: string): boolean {
  if (word === 'identified by' || word === 'Identified by') return !after.startsWith(" '");
  if (!/^pass$/i.test(word) || /(?:\w|--|\w-\w+-)$/.test(before)) return false;
  return /(?:s|all) $/.test(before) || !(word === 'PASS' ? /^ ?=/ : /^["']? ?[:=]/).test(after);
}

function classify(word: string, before: string, suffix: string): Name['kind'] | undefined {
  // `/etc/passwd: …` is a path, and `…:123456789012:secret:…` an ARN.
  if (/(?:\/|:\d{12}:)$/.test(before) || ENDS_ANOTHER_WORD.test(before)) return undefined;
  if (IS_SESSION.test(word)) return 'session';
  if (/^s(?![a-z])/i.test(suffix) || (suffix && /^pass$/i.test(word))) return 'hint';
  if (IS_PASSWORD.test(word)) return 'password';
  if (OPENS_NOTHING.test(before)) return undefined;
  const isSecretKey = /^key$/i.test(word) && (KIND_OF_KEY.test(before) || /[A-Z]_$/.test(before));
  return isSecretKey || IS_SECRET.test(word) ? 'secret' : 'hint';
}
