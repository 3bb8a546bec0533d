/** A 53-bit hash of a string: fast, stable, and not for secrets. Ids depend on it, so it must never change. */
export function hashText(text: string): number {
  let low = 0x9e3779b9;
  let high = 0x7f4a7c15;
  for (let at = 0, { length } = text; at < length; at++) {
    const unit = text.charCodeAt(at);
    low = Math.imul(low ^ unit, 0x85ebca6b);
    low ^= low >>> 15;
    high = Math.imul(high + unit, 0xc2b2ae35);
    high ^= high >>> 13;
  }
  low = Math.imul(low ^ (high >>> 16), 0x27d4eb2f);
  high = Math.imul(high ^ (low >>> 15), 0x165667b1);
  return (high >>> 11) * 2 ** 32 + ((low ^ (low >>> 16)) >>> 0);
}

const FIVE_DIGITS = 36 ** 5;
const formatFiveDigits = (value: number): string => ((value % FIVE_DIGITS) | 0).toString(36).padStart(5, '0');

/** Ten letters and digits that stand for `parts`. */
export function shortHash(...parts: (string | number)[]): string {
  const hash = hashText(parts.join('\0'));
  // Two small integers are written several times quicker than one large one.
  return formatFiveDigits((hash - (hash % FIVE_DIGITS)) / FIVE_DIGITS) + formatFiveDigits(hash);
}
