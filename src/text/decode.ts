import { isUtf8 } from 'node:buffer';

const SAMPLE_BYTES = 4096;
// Bytes 0x80 to 0x9F. Some versions of Node's TextDecoder read them as control characters.
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** The text of a file in UTF-8, UTF-16 or Windows-1252, without its byte order mark. Line ends are left alone. */
export function decodeText(bytes: Uint8Array): string {
  const wide = utf16Of(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  const text = new TextDecoder().decode(bytes);
  if (isUtf8(bytes) || isMostlyUtf8(text)) return text;
  return Buffer.from(bytes.subarray(bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0))
    .toString('latin1')
    .replace(/[\x80-\x9f]/g, (char) => WINDOWS_1252.charAt(char.charCodeAt(0) - 0x80));
}

/** Whether a file is not text: near its start are a zero byte and other control bytes that UTF-16 does not explain. */
export function isBinary(bytes: Uint8Array): boolean {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  return sample.includes(0) && !utf16Of(bytes) && sample.filter((byte) => byte < 9).length > 1;
}

// Without a byte order mark, UTF-16 shows in the zero half of its spaces, line ends and Latin letters.
function utf16Of(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  if (!sample.includes(0) || sample.subarray(0, 8).every(isPrintable)) return undefined;
  let little = 0;
  let big = 0;
  for (let at = 0; at + 1 < sample.length; at += 2) {
    const [first, second] = [sample[at] as number, sample[at + 1] as number];
    if (first === 0 && second === 0) return undefined;
    if (second === 0 && isPrintable(first)) little++;
    if (first === 0 && isPrintable(second)) big++;
  }
  if (Math.abs(little - big) < sample.length / 64) return undefined;
  return little > big ? 'utf-16le' : 'utf-16be';
}

const isPrintable = (byte: number): boolean => (byte >= 0x20 && byte < 0x7f) || (byte >= 9 && byte <= 13);

// One stray byte must not garble every accent in a file that is otherwise UTF-8.
function isMostlyUtf8(text: string): boolean {
  let balance = 0;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit > 0x7f) balance += unit === 0xfffd ? -1 : 1;
  }
  return balance >= 0;
}
