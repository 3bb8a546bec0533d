import type { Chunker } from './chunks.ts';
import { withFile } from './cursor.ts';
import { type Fields, parseFields } from './fields.ts';
import { splitLines } from './lines.ts';

const MOST_LINES = 1000;

/**
 * The first answer that `pick` gives for a record near the start of a file.
 * A file that cannot be read gives none: reading it as a unit reports why.
 */
export function pickFromHead<T>(
  path: string,
  chunker: Chunker,
  pick: (record: Fields) => T | undefined,
): T | undefined {
  try {
    return withFile(path, (file, { size }) => {
      for (const [text, line] of splitLines(chunker(file, 0, size))) {
        const record = text === undefined ? undefined : parseFields(text);
        const picked = record && pick(record);
        if (picked !== undefined || line >= MOST_LINES) return picked;
      }
      return undefined;
    });
  } catch {
    return undefined;
  }
}
