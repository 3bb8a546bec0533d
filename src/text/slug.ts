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
