import { findSpans, type SecretSpan } from './spans.ts';
import { Grade, gradeValue, LONGEST_JUDGED } from './values.ts';

/** A place where a secret stands with no name before it. */
interface SecretContext {
  lowestGrade: Grade;
  /** Its group is the value. */
  pattern: RegExp;
}

const VALUE = /([^\s"'`]{1,300})/.source;
const USER = /[\w.@-]{0,100}/.source;
const MAIL = /@(?<=\w@)(?<!\b(?:git|(?:scp|rsync|ssh) [^\n]{1,100})@)[\w.-]{1,60}\.[a-z]{2,12}["'`]?/.source;
// It has a digit, and is no channel, hash, date, mail address or path.
const PASSWORD =
  /(?!#|[\da-f]{7,}\b|\d{1,4}[-:.]\d|\S{1,60}@[\w-]{1,60}\.[a-z]|[\w.-]{0,60}\/)(?=[^\s\d]{0,60}\d)([^\s"'`]{6,100}?)[.,)]{0,2}(?![^\s"'`])/
    .source;
const COOKIES = /["']?(?:[\w.-]{1,60}=[^\s;]{0,200}; ?){0,8}[\w.-]{1,60}=/.source;
const COOKIE_VALUE = /([^\s;"'`]+)/.source;

function place(lowestGrade: Grade, ...parts: (RegExp | string)[]): SecretContext {
  const source = parts.map((part) => (typeof part === 'string' ? part : part.source)).join('');
  return { lowestGrade, pattern: new RegExp(source, 'dgm') };
}

// The flag, without its first dash, by which each of these programs takes a password.
const PASSWORD_FLAGS = Object.entries({
  'mysql\\w{0,5}|mariadb|7z': 'p',
  sshpass: 'p ?',
  'login|mongo\\w{0,7}': 'p[ =]',
  'redis-cli|valkey-cli': 'a ',
  'sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool': 'P ?',
  'ldap\\w{3,6}': 'w ',
  'ssh-keygen': '[NP] ',
  smbclient: `U ?${USER}%`,
  curl: `(?:[a-zA-Z]{0,4}u|-user)[ =]?["']?${USER}:`,
}).map(([programs, flag]) => `${flag}(?<=\\b(?:${programs})(?: [^\\n|;&]{0,200})? -${flag})`);

// Looking back from ` is the` or ` as the` is much faster than trying each word of a text as the value.
const IS_THE = / [ai]s (?:the|my|our|your) (?<=([^\s"'`]{6,200})["'`]? [ai]s \w{2,4} )(?:\w{1,12} ){0,2}/;

const PLACES: SecretContext[] = [
  // scheme://user:…@host, where the password may hold `@` and `/`
  place(
    Grade.word,
    /:\/\/[^\s:/@[]{0,100}:(?!\d{1,5}[/?#,)\]|]|pass@)/,
    /((?:(?!:\/\/)[^\s"'`<>@]){1,300}(?:@[^\s"'`<>@/,]{0,100}|@\w{1,20}\/\w{1,20}){0,3})@(?=[\w[$<{])/,
  ),
  // scheme://…@host
  place(Grade.id, /:\/\/([\w-]{20,200})(?::[\w-]{0,20})?@/),
  // user:…@tcp(host)
  place(Grade.word, /@tcp\((?<=\w:([^\s:]{1,100})@tcp\()/),
  // user/…@host, which could also be a package and its version unless a database's client is named
  place(Grade.random, /@(?=\w)(?<=(?:^|[\s"'=]|:thin:)\w{1,30}[/:]([^\s/:@"'`]{8,100})@)/),
  place(
    Grade.word,
    /@(?<=\b(?:sqlplus|sqlldr|sql|rman|expdp|impdp) (?:\S{1,40} ){0,3}["']?\w{1,30}\/([^\s@"'`]{1,100})@)/,
  ),
  // host:5432:database:user:…, a line of .pgpass
  place(
    Grade.word,
    /:(?:[56]\d{3}|\d{5}|\*):(?:[A-Za-z_][\w-]{0,40}|\*):(?:[A-Za-z_][\w.@-]{0,60}|\*):(?<![\da-f]{4}:[\da-f]{4}:)((?:\\:|[^\s"'`:]){1,100})(?![^\s"'`])/,
  ),
  // mail / …, and then mail:… or the like, which only a made-up password may follow
  place(
    Grade.word,
    MAIL,
    / \/ (?<=(?:(?:[Ll]og|[Ss]ign) ?in|ccount|[Uu]ser|reds|redentials)\b.{1,100})([^\s"'`@]{6,100})$/,
  ),
  place(Grade.madeUp, MAIL, / \/ (\w{1,50}[!#$%&*]\w{0,50})/),
  place(
    Grade.madeUp,
    MAIL,
    /(?: ?[/:|] ?|,? (?:and|with|-) |,? {0,4}\r?\n|, |\t| (?=\S{1,60}[!#$%&*]))["'`]?/,
    PASSWORD,
  ),
  // ?code=…
  place(Grade.random, /[?&]code=([\w%=-]{20,300})/),
  // ?appid=… and ?key=…
  place(Grade.id, /[?&](?:app[_-]?[iI][dD]|APPID|key)=([\da-fA-F-]{32,64})(?![\w.-])/),
  // machine … login … password …, a line of .netrc
  place(Grade.word, /\bmachine \S{1,100}\s{1,20}login \S{1,100}\s{1,20}password (\S{1,100})$/),
  // Each value of a Cookie header, and of curl's flag for one
  place(Grade.id, `=(?<=ookie["']?:? ?${COOKIES})${COOKIE_VALUE}`),
  place(Grade.id, `=(?<=\\bcurl(?: [^\\n|;&]{0,200})? -b ?${COOKIES})${COOKIE_VALUE}`),
  // redis-cli -a …, and then the like flags of any other program
  place(Grade.word, ` -(?:${PASSWORD_FLAGS.join('|')})["']?`, VALUE),
  place(Grade.random, ` -[pPakwu] ["']?(?:${USER}:)?`, VALUE),
  place(Grade.madeUp, /SecureString (?:-String )?["']/, VALUE),
  // echo … | docker login
  place(
    Grade.madeUp,
    /(?:echo|printf) (?:-n )?["']?(?:\w{1,30}:)?([^\s"']{1,200})["']? ?\|/,
    /[^\n|]{0,100}?(?:passw|secret|token|login|sudo -S)/,
  ),
  // login("user", "…"), connect(url, "root", "…")
  place(
    Grade.madeUp,
    /["'], ?["']/,
    `(?<=(?:(?:[Aa]uth|[Ll]ogin|Credentials?)[ =]{0,3}\\(|[Cc]onnect\\w{0,3}\\([^\\s,]{1,100}, ?)["']${USER}["'], ?["'])`,
    VALUE,
  ),
  // credentials: user / …
  place(Grade.madeUp, `(?:ogin|reds|redentials)(?::| are| is| with) \\w${USER} ?/ ?`, VALUE),
  place(Grade.madeUp, / \/ (?:(?<=\b(?:admin|root) \/ )|(?<=^\w{3,30} \/ )(?=\w{4,60}[!$%&*]))/, PASSWORD),
  // use … as the password
  place(Grade.madeUp, IS_THE, /password\b(?! \w{4})/),
  place(Grade.id, IS_THE, /(?:key|token|secret)\b(?! \w{4})/),
];

/** The values that their place in a URL, a command or a sentence gives away. */
export function placedSecrets(text: string): SecretSpan[] {
  return PLACES.flatMap(({ lowestGrade, pattern }) =>
    findSpans(text, pattern, ({ 1: value = '', indices }) =>
      gradeValue(value.slice(0, LONGEST_JUDGED), true) >= lowestGrade ? indices?.[1] : undefined,
    ),
  );
}
