import { isUtf8 } from 'node:buffer';
// Node's own TextDecoder reads the quotes, dashes and euro sign of Windows-1252 as control characters in some versions.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** What to tell the user about a text for which `isUnicode` is false. */
export const NOT_UNICODE = 'it is not valid Unicode, so letters outside ASCII may be wrong. Save it as UTF-8.';

/** The text of a file that a person wrote, without its byte order mark. Line ends are left alone. */
export const decodeText = (bytes: Buffer): string => legacyHookDecode(bytes, encodingWithoutMark(bytes));

/** Whether a file is UTF-8 or UTF-16. If it is neither, nothing in it says which letters its bytes stand for. */
export const isUnicode = (bytes: Buffer): boolean =>
  isUtf8(bytes) ||
  ['fffe', 'feff'].includes(bytes.toString('hex', 0, 2)) ||
  encodingWithoutMark(bytes).startsWith('utf-16');

// The library goes by the byte order mark, and must be told what to assume without one. Stored notes have to keep
// opening, and they include UTF-16 with no mark and UTF-8 with a stray byte, which Windows-1252 would garble.
function encodingWithoutMark(bytes: Buffer): string {
  if (bytes[0] && bytes[1] === 0) return 'utf-16le';
  if (bytes[0] === 0 && bytes[1]) return 'utf-16be';
  if (isUtf8(bytes)) return 'utf-8';
  const foreign = bytes.toString('utf8').replace(/\p{ASCII}+/gu, '');
  return foreign.replaceAll('\ufffd', '').length * 2 >= foreign.length ? 'utf-8' : 'windows-1252';
}
