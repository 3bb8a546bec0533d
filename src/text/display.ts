// Control characters but tab and line feed, the Unicode line separators, and the marks that reorder text.
const ACTIVE = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text that a terminal shows and does not obey: each active character is spelled out, as in `\u001b`. */
export const inert = (text: string): string =>
  text.replaceAll('\r\n', '\n').replace(ACTIVE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Text with one space for each run of white space. Most runs are one already, and are quicker left alone. */
export const flatten = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

/** Inert text on one line, so that it cannot pass for another field. */
export const oneLine = (text: string): string => inert(flatten(text));

/** A count with its noun: `1 memory`, `1,200 memories`. */
export function plural(count: number, noun: string): string {
  const digits = String(count).replace(/\B(?=(\d{3})+$)/g, ',');
  return `${digits} ${count === 1 ? noun : `${noun.replace(/(?<![aeiou])y$/, 'ie').replace(/ch$/, 'che')}s`}`;
}

/** The day of a moment in the user's time zone, as `2026-03-04`. */
export function localDay(moment: string | number): string {
  const date = new Date(moment);
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return parts.map((part, at) => String(part).padStart(at === 0 ? 4 : 2, '0')).join('-');
}

/** The same for JSON, where a time that is not known is `null`. */
export const dayOrNull = (time: number): string | null => (time ? localDay(time) : null);

/**
 * The day of a date that may have been written without a time. Such a date is kept as midnight UTC, and it names the
 * same day in every zone.
 */
export const writtenDay = (iso: string): string => (iso.endsWith('T00:00:00.000Z') ? iso.slice(0, 10) : localDay(iso));

/** The same moment to the minute, as `2026-03-04 09:05`. */
export const localMinute = (moment: string): string =>
  `${localDay(moment)} ${new Date(moment).toTimeString().slice(0, 5)}`;

/** Whether a shell takes this text as one word without quotes. */
export const isBare = (text: string): boolean => /^[\p{L}\p{M}\p{N}_./:@+,=~-]+$/u.test(text);

export const singleQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** A path as one word for the shell. */
export function shellWord(text: string): string {
  if (isBare(text)) return text;
  return process.platform === 'win32' ? `"${text}"` : singleQuoted(text);
}

export const withForwardSlashes = (path: string): string =>
  process.platform === 'win32' ? path.replaceAll('\\', '/') : path;
