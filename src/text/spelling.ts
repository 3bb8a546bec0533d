/** The spelling under which tags are compared: plain lower-case letters, with one hyphen for each run of spaces or hyphens. */
export const normalizeTag = (tag: string): string =>
  tag
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '-');

/** The spelling under which a memory's type is kept and compared: `Decision.` and `ｄｅｃｉｓｉｏｎ` are `decision`. */
export function normalizeType(type: string): string {
  const name = type.normalize('NFKC').trim().toLowerCase();
  return name.endsWith('.') ? name.replace(/(?<=\p{L})\.$/u, '') : name;
}

/** A text's first words in lower case, joined by hyphens: safe in a shell, in YAML and as a file name. May be empty. */
export function slugify(text: string, longest: number): string {
  const opening = text.trimStart().slice(0, longest * 8);
  const words =
    opening
      .toLowerCase()
      .normalize('NFC')
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const characters = [...words.join('-')];
  if (characters.length <= longest) return characters.join('');
  const lastGap = characters.lastIndexOf('-', longest);
  return characters.slice(0, lastGap > 0 ? lastGap : longest).join('');
}

/** The target of a link without its percent escapes. One with a stray `%` stays as it is. */
export function decodeLink(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch (error) {
    if (error instanceof URIError) return target;
    throw error;
  }
}
