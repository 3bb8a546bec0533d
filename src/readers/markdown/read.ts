import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { RecallError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { decodeText } from '../../text/decode.ts';

/** A text file in any common encoding, with LF line ends. */
export const readText = (path: string): string => withLineFeeds(decodeText(readBytes(path)));

export const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

/** The bytes of a regular file within the size limit. It never waits for a pipe. */
export function readBytes(path: string): Buffer {
  const descriptor = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) {
      throw new RecallError('STORE_ERROR', `${path} is not a regular file. Replace it with one, or remove it.`, {
        path,
      });
    }
    if (stats.size > LIMITS.markdownBytes) {
      const message = `${path} is larger than ${LIMITS.markdownBytes / 2 ** 20} MB, so it was not read. Split it into smaller files.`;
      throw new RecallError('LIMIT_EXCEEDED', message, { path, bytes: stats.size, limit: LIMITS.markdownBytes });
    }
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
