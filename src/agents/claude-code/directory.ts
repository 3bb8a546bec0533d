import { withFile } from '../../readers/files.ts';
import { plainChunks } from '../../readers/jsonl/chunks.ts';
import { asString, parseFields } from '../../readers/jsonl/fields.ts';
import { pickFromHead, splitLines } from '../../readers/jsonl/lines.ts';
import { isNamedFor } from './slug.ts';

const TAIL_BYTES = 256 * 1024;

/** The working directory that a transcript in this folder belongs to, or '' if it names none. */
export function readWorkingDirectory(path: string, folder: string): string {
  const first = pickFromHead(path, (record) => asString(record.cwd));
  if (!first || isNamedFor(folder, first)) return first ?? '';
  return findLaterDirectory(path, folder) ?? first;
}

// A session that changes directory is moved to the new one's folder, so only its later lines agree with the name.
function findLaterDirectory(path: string, folder: string): string | undefined {
  try {
    return withFile(path, (file, { size }) => {
      const offset = Math.max(0, size - TAIL_BYTES);
      for (const [text] of splitLines(plainChunks(file, offset, size))) {
        const record = parseFields(text ?? '');
        const directory = asString(record?.cwd) ?? asString(record?.relocatedCwd);
        if (directory && isNamedFor(folder, directory)) return directory;
      }
      return undefined;
    });
  } catch {
    return undefined;
  }
}
