import { matchAt, type SecretSpan } from './spans.ts';

/** How much a value looks like a secret by itself. The lower its grade, the more its surroundings must say. */
export const Grade = {
  /** A placeholder, a path, code or a common setting. */
  harmless: 0,
  /** Letters alone: `swordfish`, `github`. */
  word: 1,
  /** Words and numbers joined as in a name, or a number: `shop-tls-2026`. */
  label: 2,
  /** What a person makes up: `hunter22`. */
  madeUp: 3,
  /** Random, but in the form that hashes and ids have too: hex, a UUID, `req_…`. */
  id: 4,
  random: 5,
} as const;
export type Grade = (typeof Grade)[keyof typeof Grade];

export interface Value {
  text: string;
  start: number;
  end: number;
  quoted: boolean;
  grade: Grade;
}

const QUOTED = /(\\?["'`]|[“‘])((?:[^"'`”’\\\n]|(?!\1)["'`\\]){1,200}?)(?:\1|[”’])/y;
// A password may hold any mark, so only a space, a quote, `&&`, a closing tag or the next `;name=` ends a bare value.
const BARE = /(\\?["'`])?((?:(?![;&,][A-Za-z][\w.-]{1,30}=|&&|<\/|\]\]>|\\[nr"'])[^\s"'`，。]){1,200})/y;
const REST_OF_LONG_VALUE = /[\w+/=.~%-]*/y;
export const LONGEST_JUDGED = 200;

// These forms are harmless however random they look.
const TEMPLATE =
  /^(?:\$[{(]|\{\{|#\{|%\()|[$#{]\{.*\}|^<.*>$|^\[.*\]$|^\{.*\}$|^\$[A-Z_][A-Z\d_]*$|^\$env:|\*{3}|\.{3}|…|(?:^|[_-])[xX]{3,}$/;
const PATH_OR_URL =
  /^(?:(?:~|\.{1,2})\/|\/\/[\w@-]+[.:]|[a-z\d.-]+\.(?:com|net|org|io)$|\/[a-z._-]{3,20}(?:\/|$)|[A-Z]:(?:[\\/]|$)|[a-z]{2,10}:\/\/|arn:|[\w./-]+\.(?:json|ya?ml|pem|key|txt|env|[jt]s|py|go|md)(?::\d+)*$)/;
const CHECKSUM_OR_PUBLIC_KEY = /^(?:(?:sha\d{1,3}|md5|h1)[:-]|AAAA[BCE]\w[NV]|pk_(?:live|test)_)/i;

// These are harmless unless they look random.
const STAND_IN =
  /^[<[{%\\]|^\$\D+$|^--|^[\s,;:)+]|^\(\D*$|^(?:your|insert|replace)[-_ ]|[-_]here$|^(?:redacted|dummy|placeholder)$/i;
const SECRET_VARIABLE = /^(?=.*(?:PASS|PWD|SECRET|TOKEN|CRED|AUTH|KEY))[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;
const SETTING =
  /^(?:true|false|null|nil|none|undefined|string|text|number|bool|boolean|bytes|unknown|required|optional|empty|unset|(?:en|dis)abled|default|await|self|this|include|omit|same-origin|varchar|write|read|value|input|token|bearer|basic|kerberos|negotiate|external|(?:u?int|[ui]|base|sha-?|md|utf-?|argon|pbkdf|oauth|aes-?|rsa-?|ed|x|[hre]s)\d{1,5}(?:id|array|url)?)$/i;

const ANOTHER_SETTING = /^(?:[a-z_-]{4,}|[A-Z_]{4,})=(?!=)/;
const CALL = /^[&*!@]?[A-Za-z_$][\w$.:?!]*[([<{]/;
const MEMBER = /^[&*]?[A-Za-z_$@][\w$]{0,30}(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]{0,30})+!?$/;

const HASH_OR_UUID = /^(?:0x)?(?:[\da-f]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i;
const SHORT_HASH = /^(?=.*\d)(?=.*[a-f])(?:0x)?[\da-f]{7,15}$/;
// `req_…`, a pod's name, a range of commits or a ULID.
const ID_FORM = /^(?:[a-z]{2,8}_[A-Za-z\d]+|[a-z\d]+(?:[-_./:@][a-z\d]+)+\/?|[\da-f]{7,}[~^.].*|0[\dA-Z]{25})$/;

// What has an id or a hash, as it is named before one: in a sentence, in a URL's path or as the id's prefix.
const HAS_ID =
  `id sha\\d* md5 hash commit checksum digest fingerprint etag nonce request trace session pod job run build branch
  user tenant account cache`.split(/\s+/);
const BEGINS_ID =
  `req resp msg call toolu srvtoolu tooluse fc rs ses chatcmpl cs pi evt cus sub price org prj dpl tmp temp test deps ghsa
  d e file design doc blob tree raw compare`.split(/\s+/);
export const NAMES_AN_ID = new RegExp(`^(?:${[...HAS_ID, ...BEGINS_ID].join('|')})$`, 'i');
const ID_LABEL = new RegExp(
  `(?:${HAS_ID.join('|')}|called|named|(?:cache|restore|idempotency)\\W?keys?)(?: is)?\\W{1,4}$`,
  'i',
);

/** Whether the words before an offset say that an id or a hash follows. */
export const isLabelledAsId = (text: string, at: number): boolean =>
  ID_LABEL.test(text.slice(Math.max(at - 30, 0), at));

/** The quoted or bare value that starts at an offset. */
export function readValue(text: string, at: number): Value | undefined {
  const quoted = matchAt(text, QUOTED, at);
  const [, quote = '', found] = quoted ?? matchAt(text, BARE, at) ?? [];
  if (!found) return undefined;
  const start = at + quote.length;
  const value = quoted ? found : trimPunctuation(found);
  // Markdown puts code between backticks.
  const grade = gradeValue(value, quoted !== null && quote !== '`');
  return { text: value, start, end: start + value.length, quoted: quoted !== null, grade };
}

/** The words that start after a match of `starts` and are secrets, unless they are called ids. */
export function findWords(text: string, starts: RegExp, isSecret: (word: Value) => boolean): SecretSpan[] {
  return [...text.matchAll(starts)].flatMap(({ 0: gap, index }): SecretSpan[] => {
    const word = readValue(text, index + gap.length);
    const isWord = word && !/\s/.test(word.text) && !isLabelledAsId(text, word.start);
    return isWord && isSecret(word) ? [[word.start, fullEnd(text, word)]] : [];
  });
}

/** Where a value ends, even if it was too long to be read whole. */
export function fullEnd(text: string, { start, end }: Value): number {
  return end - start < LONGEST_JUDGED - 1 ? end : end + (matchAt(text, REST_OF_LONG_VALUE, end)?.[0].length ?? 0);
}

// Drops the marks that belong to the sentence or the code around a value.
function trimPunctuation(value: string): string {
  const marks = /[([{<]/.test(value) ? '.,;:\\' : '.,;:\\)]}>';
  let end = value.length;
  while (end > 0 && marks.includes(value.charAt(end - 1))) end--;
  return value.slice(0, end);
}

/** `isLiteral` says that the value stands where code cannot, as in a string or a URL. */
export function gradeValue(value: string, isLiteral: boolean): Grade {
  if (
    value.length < (isLiteral ? 3 : 4) ||
    [TEMPLATE, PATH_OR_URL, CHECKSUM_OR_PUBLIC_KEY].some((form) => form.test(value))
  )
    return Grade.harmless;
  if (HASH_OR_UUID.test(value)) return Grade.id;
  if (SHORT_HASH.test(value)) return Grade.madeUp;
  if (!/^[!-~]+$/.test(value)) return STAND_IN.test(value) ? Grade.harmless : Grade.word;
  if (!isLiteral && isCode(value)) return Grade.harmless;
  if (looksRandom(value)) return ID_FORM.test(value) ? Grade.id : Grade.random;
  if ([STAND_IN, SETTING, SECRET_VARIABLE].some((form) => form.test(value))) return Grade.harmless;
  if (/^[*@:&-]{0,2}[A-Za-z_][A-Za-z_./-]*[.:?!*]{0,3}$/.test(value)) return Grade.word;
  return /^[^A-Za-z]+$|^[A-Za-z\d]+(?:[-_./:][A-Za-z\d]+)+$/.test(value) ? Grade.label : Grade.madeUp;
}

// A generated password can start like `name(` or `name.field` by chance, but it does not go on like code.
function isCode(value: string): boolean {
  if (ANOTHER_SETTING.test(value) || /^\([\w-]+\)(?:=|$)/.test(value)) return true;
  if (CALL.test(value))
    return /^[a-z]+\.[A-Za-z]{3,}\(|[([{)\]}>]$/.test(value) || !/\d/.test(value) || !looksRandom(value);
  return MEMBER.test(value) && !/\d.*\d.*\d/.test(value) && !(/\d/.test(value) && looksRandom(value));
}

// For each letter, the letters that often follow it in English and in code. These pairs make up nearly all of real
// words, but only half of random text.
const COMMON_PAIRS = new Set(
  `a:bcdfgiklmnprstuvwxy b:abeijlorstuy c:acehiklorstuy d:adegilorsuvy e:abcdefghilmnpqrstuvwxy f:aefilorstuy
   g:aeghilmnorsu h:aeimortuy i:abcdefgklmnoprstvxz j:aeosu k:aeinsu l:adefiklopstuvy m:abeilmopsuy
   n:acdefgiklmnopstuvy o:abcdfgiklmnoprstuvwx p:adehiloprstuy q:lu r:abcdefgiklmnoprstuvwy s:acehiklmopqstuwy
   t:acehilmoprstuwy u:abcdefgilmnoprst v:aeio w:aehinors x:aceipt y:aeilmnopst z:aeio`
    .split(/\s+/)
    .flatMap((row) => [...row.slice(2)].map((follower) => row[0] + follower)),
);

const LETTERS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
// `v2`, `2026`, `rc1`, `amd64`, `128k` and `01T10` are parts of ordinary names.
const ORDINARY_PART = /^(?:.{0,3}|\d+[A-Za-z]?\d*|(?:[a-z]{1,5}|[A-Z]{1,5})\d{0,4})$/;
const SHORTEST_RANDOM = 8;

function readsAsWord(letters: string): boolean {
  if (letters.length < 3) return false;
  const word = letters.toLowerCase();
  let rarePairs = 0;
  for (let at = 2; at <= word.length; at++) if (!COMMON_PAIRS.has(word.slice(at - 2, at))) rarePairs++;
  return rarePairs <= (word.length - 1) / 5;
}

function isNoise(part: string): boolean {
  if (ORDINARY_PART.test(part)) return false;
  const inWords = (part.match(LETTERS) ?? []).filter(readsAsWord).join('').length;
  return inWords < part.replace(/\d{1,4}\W?$/, '').length / 2;
}

/** Whether a machine seems to have drawn the value: at least half of it reads as neither words nor numbers. */
export function looksRandom(value: string): boolean {
  const noise = value.split(/[-_./:]/).filter(isNoise);
  return noise.join('').length >= Math.max(SHORTEST_RANDOM, value.length / 2);
}
