import { plainChunks } from '../../readers/jsonl/chunks.ts';
import { withFile } from '../../readers/jsonl/cursor.ts';
import { parseFields, stringOf } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/head.ts';
import { linesOf } from '../../readers/jsonl/lines.ts';
import { isNamedFor } from './slug.ts';

const TAIL_BYTES = 256 * 1024;

/** The working directory that a transcript in this folder belongs to, or '' if it names none. */
export function directoryOf(path: string, folder: string): string {
  const first = pickFromHead(path, plainChunks, (record) => stringOf(record.cwd));
  if (!first || isNamedFor(folder, first)) return first ?? '';
  return movedTo(path, folder) ?? first;
}

// A session that changes directory is moved to the new one's folder, so only its later lines agree with the name.
function movedTo(path: string, folder: string): string | undefined {
  try {
    return withFile(path, (file, { size }) => {
      const offset = Math.max(0, size - TAIL_BYTES);
      for (const [text] of linesOf(plainChunks(file, offset, size))) {
        const record = parseFields(text ?? '');
        const directory = stringOf(record?.cwd) ?? stringOf(record?.relocatedCwd);
        if (directory && isNamedFor(folder, directory)) return directory;
      }
      return undefined;
    });
  } catch {
    return undefined;
  }
}
