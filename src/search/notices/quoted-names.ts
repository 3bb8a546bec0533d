/** A name that a memory quotes, and the ways in which code may write it. */
export interface QuotedName {
  name: string;
  /** Code that holds one of these surely has the name. */
  spellings: string[];
  /** Code that holds one of these may have it: many programs make their flags from the names of fields. */
  looseSpellings: string[];
}

const MOST_NAMES = 12;
const [SHORTEST_NAME, LONGEST_NAME] = [5, 80];

const CODE_SPAN = /`+([^`]+)`+/g;
const WORD = /(?<![\w-])--[a-z][\w-]*|\w+/g;
const FLAG = /^--[a-z][a-z\d]*(?:-[a-z\d]+)*$/;
/** `MAX_SIZE`, `max_size` and `maxSize` are no words of prose. `iPhone` and `macOS` are. */
const IDENTIFIER = /^_*[A-Za-z][A-Za-z\d]*(?:_+[A-Za-z\d]+)+$|^[a-z]{2}[a-z\d]*[A-Z]+[a-z][A-Za-z\d]*$/;
/** `MaxSize` is written like `GitHub`, so it counts only where it is marked as code. */
const MIXED_CASE = /^[A-Za-z]\w*(?:[a-z\d][A-Z]|[A-Z][a-z])\w*$/;

/** The flags, variables and identifiers in a text. Those that are marked as code come first. */
export function findQuotedNames(text: string): QuotedName[] {
  const marked = [...text.matchAll(CODE_SPAN)].flatMap(([, code = '']) => splitWords(code));
  const names = [...marked.filter((word) => isName(word) || MIXED_CASE.test(word)), ...splitWords(text).filter(isName)];
  return [...new Set(names)].slice(0, MOST_NAMES).map(spell);
}

const splitWords = (text: string): string[] =>
  (text.match(WORD) ?? []).filter(({ length }) => length >= SHORTEST_NAME && length <= LONGEST_NAME);

const isName = (word: string): boolean => FLAG.test(word) || IDENTIFIER.test(word);

function spell(name: string): QuotedName {
  if (!name.startsWith('--')) return { name, spellings: [name], looseSpellings: [name] };
  const bare = name.slice(2);
  const declared = [`"${bare}"`, `'${bare}'`];
  const spellings = bare.includes('-') ? [name, ...declared] : [name];
  // `--no-color` is often made from `color`.
  const fields = [bare, bare.replace(/^no-/, '')].flatMap((words) => {
    const camelCase = words.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    return [words, `--${words}`, words.replaceAll('-', '_'), camelCase, camelCase.replace(/./, (c) => c.toUpperCase())];
  });
  return { name, spellings, looseSpellings: [...new Set([...spellings, ...fields])] };
}
