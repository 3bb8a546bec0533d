// Letters that Unicode does not split into a base and an accent.
const PLAIN: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
  ς: 'σ',
};

export const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text);

/** The spelling under which words are compared: one Unicode form, lower case, no accents or vowel points. */
export function fold(word: string): string {
  if (isAscii(word)) return word.toLowerCase();
  return word
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]|[\u05b0-\u05c7]|[\u064b-\u0652]|[\ufe00-\ufe0f]|\s/g, '')
    .replace(/[ßæœøłđðþıς]/g, (letter) => PLAIN[letter] ?? letter)
    .normalize('NFC');
}
