// Control characters but tab and line feed, the Unicode line separators, and the marks that reorder text.
const ACTIVE = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text that a terminal shows and does not obey: each active character is spelled out, as in `\u001b`. */
export const inert = (text: string): string =>
  text.replaceAll('\r\n', '\n').replace(ACTIVE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Text with one space for each run of white space. Most runs are one already, and are quicker left alone. */
export const flatten = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

/** Inert text on one line, so that it cannot pass for another field. */
export const oneLine = (text: string): string => inert(flatten(text));
