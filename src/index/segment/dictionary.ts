// A block of the dictionary is text that is searched as it is, since a call wants only a term or two of each. Its
// sorted terms stand one a line, each with a tab and numbers in base 36.
//
// A long list of postings has a checksum of its own, and the short ones of a block follow one another and share one.
// So a line's first number says where the short lists have ended so far. The offset and length of a long list follow
// it. Before the first term stand the same three for all the short lists together.

export const LONG_POSTINGS_BYTES = 256;

/** A term's postings lie from `start` to `end` in the part of the file that `offset` and `length` give. */
export interface Location {
  offset: number;
  length: number;
  start: number;
  end: number;
}

const RADIX = 36;

// Each is escaped by itself, so a prefix stays a prefix.
const UNSAFE = /[%\t\n\ud800-\udfff]/g;
const escapeTerm = (term: string): string => term.replace(UNSAFE, (unit) => `%${unit.charCodeAt(0)};`);
const unescapeTerm = (text: string): string =>
  text.includes('%') ? text.replace(/%(\d+);/g, (_, code) => String.fromCharCode(code)) : text;

const formatPart = (offset: number, length: number): string => `,${offset.toString(RADIX)},${length.toString(RADIX)}`;

/** A term's line. `long` is the offset and length of its postings, if they are long. */
export const formatLine = (term: string, shortEnd: number, long?: [number, number]): string =>
  `\n${escapeTerm(term)}\t${shortEnd.toString(RADIX)}${long ? formatPart(...long) : ''}`;

export const formatBlock = (lines: string, shortOffset: number, shortLength: number): string =>
  `\t0${formatPart(shortOffset, shortLength)}${lines}\n`;

/** The terms of a block that start with `prefix`. */
export function listTerms(block: string, prefix: string): string[] {
  const opening = `\n${escapeTerm(prefix)}`;
  const terms: string[] = [];
  for (let at = block.indexOf(opening); at >= 0 && at < block.length - 1 && block.startsWith(opening, at); ) {
    const tab = block.indexOf('\t', at);
    terms.push(unescapeTerm(block.slice(at + 1, tab)));
    at = block.indexOf('\n', tab);
  }
  return terms;
}

export function locate(block: string, term: string): Location | undefined {
  const at = block.indexOf(`\n${escapeTerm(term)}\t`);
  if (at < 0) return undefined;
  const own = readNumbers(block, block.indexOf('\t', at));
  const isLong = own.length > 1;
  const part = isLong ? own : readNumbers(block, 0);
  const length = part[2] as number;
  const start = isLong ? 0 : (readNumbers(block, block.lastIndexOf('\t', at))[0] as number);
  return { offset: part[1] as number, length, start, end: isLong ? length : (own[0] as number) };
}

const toNumber = (digits: string): number => Number.parseInt(digits, RADIX);

const readNumbers = (block: string, tab: number): number[] =>
  block
    .slice(tab + 1, block.indexOf('\n', tab))
    .split(',')
    .map(toNumber);
