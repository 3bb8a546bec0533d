import { isUtf8 } from 'node:buffer';
// Node's own TextDecoder reads the quotes, dashes and euro sign of Windows-1252 as control characters in some versions.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** What to tell the user about a text for which `isUnicode` is false. */
export const NOT_UNICODE =
  'it is neither UTF-8 nor UTF-16 with a byte order mark, so its letters may be wrong. Save it as UTF-8.';

/** The text of a file that a person wrote. A byte order mark decides the encoding, and is dropped. */
export const decodeText = (bytes: Buffer): string => legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');

/** Whether `decodeText` is sure of a file's letters. UTF-16 without a mark can pass for UTF-8, but opens with a zero. */
export const isUnicode = (bytes: Buffer): boolean =>
  ['fffe', 'feff'].includes(bytes.toString('hex', 0, 2)) || (isUtf8(bytes) && !bytes.subarray(0, 2).includes(0));
