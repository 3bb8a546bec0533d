import { readFileSync } from 'node:fs';
import { isAbsent, messageOf, RecallError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import { decodeText } from '../text/decode.ts';
import { withFile } from './jsonl/cursor.ts';

/**
 * The value in a JSON file that a program wrote, or nothing if the file is empty or gone. It throws if the file is
 * broken.
 */
export function readJsonFile(path: string): unknown {
  try {
    const text = withFile(path, (file, { size }) => {
      if (size <= LIMITS.jsonBytes) return decodeText(readFileSync(file));
      const message = `${path} is larger than ${LIMITS.jsonBytes / 2 ** 20} MB, so it was not read. Move it away.`;
      throw new RecallError('LIMIT_EXCEEDED', message, { path, bytes: size, limit: LIMITS.jsonBytes });
    });
    return text.trim() ? JSON.parse(text) : undefined;
  } catch (error) {
    if (error instanceof RecallError) throw error;
    if (isAbsent(error)) return undefined;
    // The parser's own message quotes the file, which may hold a secret.
    const cause = error instanceof SyntaxError ? 'it is cut short or is not JSON' : messageOf(error);
    const message = `Cannot read ${path} (${cause}). Restore it from a backup, or move it away.`;
    throw new RecallError('STORE_ERROR', message, { path });
  }
}

/** The same for a look ahead, where a file that cannot be read gives nothing. */
export function quietJsonFile(path: string): unknown {
  try {
    return readJsonFile(path);
  } catch {
    return undefined;
  }
}
