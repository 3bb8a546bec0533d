import { KIND_OF_KEY, type Name, readName, TELLING_WORD } from './names.ts';
import { findSpans, matchAt, type SecretSpan } from './spans.ts';
import { fullEnd, Grade, isLabelledAsId, readValue, type Value } from './values.ts';

/** The lowest grade that is masked, by the kind of name and by how closely the value is tied to it. */
export const LOWEST_GRADE = {
  password: { assigned: Grade.label, stated: Grade.madeUp, introduced: Grade.madeUp },
  secret: { assigned: Grade.label, stated: Grade.id, introduced: Grade.id },
  hint: { assigned: Grade.id, stated: Grade.id, introduced: Grade.random },
  session: { assigned: Grade.random, stated: Grade.random, introduced: Grade.random },
} as const;

const joinAlternatives = (...forms: RegExp[]): string => `(?:${forms.map(({ source }) => source).join('|')})`;

// What may stand between a name and a value that is given to it.
const ASSIGNED = joinAlternatives(
  /(?:: ?| )(?:&|As )?(?:str|string|text|bytes|SecretStr)\?? ?= ?/, // apiKey: string = …
  /[ \t]{0,40}(?:=>|[:?]?={1,3}(?![>~])|<-|:(?!:)-?(?:\*\*(?= ))?|：|是：?)[ \t]{0,40}/, // name = …
  /,?\s{1,40}["']?value["']? ?[:=] ?/, // name: DB_PASSWORD, value: …
  /(?:<\/\w{1,9}>\s{0,40}<(?:value|string))?>(?:<!\[CDATA\[)?/, // <password>…
  / (?:is|was|to)(?: now)?:? /, // the password is …
  /(?<=(?:^|\s)--[\w-]{1,60}|bearer|identified by) | (?=')/, // --token …, Bearer …, PASSWORD '…'
);
// The same for a value that is only said to go with the name.
const STATED = joinAlternatives(
  / (?:for|of|on|to|in|at)(?: [^\s:=]{1,40}){1,5}?(?::| is| was| to| =)(?: now)? /, // the password for staging is …
  /(?: [a-z]{2,8}){0,2} (?:set|changed|reset|rotated|updated|provided)(?: to|:) /, // the password was reset to …
  / ?(?:[,(]|\|\||\?\?|or) ?(?=["'`])/, // setPassword("…"), getenv("PASSWORD", "…")
  / ?[:=]?[ |>-]{0,4}(?:\r?\n[ \t]{0,40}(?:- |```\w{0,9})?){1,4}/, // on the next line
  /[ \t]{1,40}(?:(?:[|–—-]|->|--body|--value) {1,40})?/, // ENV PASSWORD …, | password | … |
);
const NAME_END = /(?:\\?["'`]|\*\*)?(?:\[\d{0,4}\]|[\])])?/.source;
// What may open a value without being part of it.
const OPENING = joinAlternatives(
  /(?:Basic|Bearer|Token|ApiKey|Bot) +|(?<=authorization\W{1,4})[a-z]{2,10} +|base64:|pass:/,
  /(?:\[\]byte\(|[@bNr[])(?=["'])/,
);
const JOINTS = [
  ['assigned', new RegExp(`${NAME_END}(${ASSIGNED})(?:["']?${OPENING})?`, 'iy')],
  ['stated', new RegExp(`${NAME_END}(${STATED})${OPENING}?`, 'iy')],
] as const;

const REST_OF_LINE = /.{0,100}/y;
// The dash of `${NAME:-value}` is no part of the value.
const LONG_RUN = /(?!(?<=:)-)[\w+/!#$%^&*@~.-]{7,}=*/g;
const SHORTEST_NEARBY = 12;
const LONGEST_GAP = 40;
// A value later on the line is introduced if it comes after `is`, `=`, a colon or an opening quote.
const INTRODUCTION = /(?:(?:\bis|'s|:|=|→) ?["'`]?|[ (]b?["'])$/;
// A line that ends in a colon or `is` introduces the next line that holds anything.
const ANNOUNCEMENT = /[^\n.]{0,60}?(?:[:：]|\bis)\**[ \t]{0,4}(?:\r?\n[ \t]{0,40}(?:[->*] |```\w{0,9})?){1,4}/y;
// A flag and what follows it, or a user's name alone.
const OTHER_ARGUMENTS = /(?: -\w{1,9}(?: [\w./~@-]{1,60}){1,5}| \w{1,30}) (?=[^\s`]{7,200}(?:$|`| [&|>#]))/my;

/** The values that a telling word gives away: `DB_PASSWORD=…`, `--token …`, `the password for staging is …`. */
export function namedSecrets(text: string): SecretSpan[] {
  return findSpans(text, TELLING_WORD, ({ 0: word, index }) => {
    const name = readName(text, word, index);
    const value =
      name &&
      (tiedSecret(text, name) ?? nearbySecret(text, name) ?? lastArgument(text, name) ?? announcedSecret(text, name));
    return value && [value.start, fullEnd(text, value)];
  });
}

function tiedSecret(text: string, name: Name): Value | undefined {
  for (const [tie, pattern] of JOINTS) {
    const [whole, joint] = matchAt(text, pattern, name.end) ?? [];
    const value = whole && readValue(text, name.end + whole.length);
    if (!value || !joint) continue;
    if (value.grade < Grade.madeUp && !name.isPlain) continue;
    if (value.grade >= LOWEST_GRADE[name.kind][tie] && !isNumberOrShort(name, value)) return value;
    if (tie === 'assigned' && value.grade === Grade.word && isSecretWord(name, joint, value, text.charAt(value.end)))
      return value;
  }
  return undefined;
}

// A password may be short or a number, but a generated secret is neither.
const isNumberOrShort = ({ kind }: Name, { text, grade }: Value): boolean =>
  kind !== 'password' && grade < Grade.id && (text.length < 6 || /^v?[\d\WTZ_]+$/.test(text));

// Letters alone may be a variable, a choice or the start of a sentence, so only the form of a setting gives them away.
function isSecretWord({ kind, word, before }: Name, joint: string, value: Value, next: string): boolean {
  const isEnvironment = joint === '=' && word === word.toUpperCase();
  const isVariable = /pass|pwd|secret|token|credential|auth|key/i.test(value.text);
  const endsLine = /^[\r\n<]?$/.test(next);
  if (kind === 'password') {
    if (/^pass$/i.test(word) && !/[_A-Z]$/.test(before) && !value.quoted) return false;
    if (value.quoted) return !/\bpassword\b/i.test(value.text);
    if (isEnvironment || isVariable) return isEnvironment;
    if (joint === '=') return !/[,)]/.test(next);
    return joint === ' ' ? value.text.length >= 8 : endsLine && (/[:>]/.test(joint) || value.text.length >= 16);
  }
  if (kind !== 'secret' || /\s/.test(value.text) || !/[=:>]/.test(joint)) return false;
  const isAnyKey = /^key$/i.test(word) && !KIND_OF_KEY.test(before);
  if (isAnyKey) return false;
  if (isEnvironment) return /SECRET|KEY/.test(word) || value.text.length >= 7;
  if (value.quoted) return /^(?:secret|key)$/i.test(word) && value.text.length >= 6;
  return endsLine && !isVariable && value.text.split('-').length > 2;
}

// With no tie but the line that they share, a value must be introduced, or else be long and plainly random.
function nearbySecret(text: string, { kind, word, isPlain, end }: Name): Value | undefined {
  if (kind === 'session') return undefined;
  const line = matchAt(text, REST_OF_LINE, end)?.[0] ?? '';
  if (!/\d/.test(line)) return undefined;
  for (const { index } of line.matchAll(LONG_RUN)) {
    const value = index > 0 && /[\s"'`=:(-]/.test(line.charAt(index - 1)) && readValue(text, end + index);
    if (!value || value.grade < Grade.madeUp || !/\d/.test(value.text)) continue;
    const gap = line.slice(0, index);
    if (isLabelledAsId(gap, gap.length)) continue;
    if (value.grade === Grade.random && value.text.length >= SHORTEST_NEARBY) return value;
    const isIntroduced = isPlain && !/^auth$/i.test(word) && index <= LONGEST_GAP && INTRODUCTION.test(gap);
    if (isIntroduced && value.grade >= LOWEST_GRADE[kind].introduced) return value;
  }
  return undefined;
}

// A command that has a password word in its name takes the password last: `htpasswd -b users admin …`.
function lastArgument(text: string, { kind, before, isPlain, end }: Name): Value | undefined {
  const isCommand = kind === 'password' && isPlain && /(?:^|[\s/`])[a-z_-]+$/.test(before);
  const gap = isCommand && matchAt(text, OTHER_ARGUMENTS, end)?.[0];
  const value = gap && readValue(text, end + gap.length);
  return value && value.grade >= LOWEST_GRADE.password.stated ? value : undefined;
}

// After a line that announces it, a value must stand alone on its own line.
function announcedSecret(text: string, { kind, word, isPlain, end }: Name): Value | undefined {
  const gap = isPlain && !/^auth$/i.test(word) && matchAt(text, ANNOUNCEMENT, end)?.[0];
  const value = gap && !isLabelledAsId(gap, gap.trimEnd().length) && readValue(text, end + gap.length);
  if (!value || value.grade < LOWEST_GRADE[kind].introduced) return undefined;
  return /\w/.test(matchAt(text, REST_OF_LINE, value.end)?.[0] ?? '') ? undefined : value;
}
