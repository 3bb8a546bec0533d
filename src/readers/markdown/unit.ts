import { closeSync, constants, fstatSync, openSync, readFileSync, type Stats } from 'node:fs';
import { RecallError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Warning } from '../../contract/memory.ts';
import type { Batch, Entry, Unit } from '../../sources/source.ts';
import { decodeText, isUnicode, NOT_UNICODE } from '../../text/decode.ts';
import { withLineFeeds } from '../../text/lines.ts';
import { stampOf } from '../stamps.ts';
import type { Document } from './document.ts';

/** Reports a fault in the file that is being read. The caller adds the file's name. */
export type Warn = (code: string, message: string) => void;

type ToEntries = (document: Document, warn: Warn) => Entry[] | Promise<Entry[]>;

/** The unit for one Markdown file. Each warning is made to name the file. */
export function markdownUnit(
  { path, stats }: { path: string; stats: Stats },
  fields: Partial<Unit>,
  toEntries: ToEntries,
): Unit {
  return { path, stamp: fields.stamp ?? stampOf(stats), read: () => readFile(path, toEntries), ...fields };
}

async function* readFile(path: string, toEntries: ToEntries): AsyncIterable<Batch> {
  const warnings: Warning[] = [];
  const warn: Warn = (code, message) => {
    warnings.push({ code, message: message.includes(path) ? message : `${path}: ${message}`, path });
  };
  const bytes = readBytes(path);
  const text = decodeText(bytes);
  if (isBinary(text)) {
    warn('file_skipped', `Skipped ${path}: ${NOT_TEXT}`);
    yield { entries: [], warnings };
    return;
  }
  if (!isUnicode(bytes)) warn('encoding', NOT_UNICODE);
  // It brings the YAML and TOML libraries, which a call with no changed file does not need.
  const { parseDocument } = await import('./document.ts');
  yield { entries: await toEntries(parseDocument(text, warn), warn), warnings };
}

const NOT_TEXT = 'it is a binary file, or UTF-16 without a byte order mark. Save it as UTF-8, or move it away.';

// Near its start are a zero and another control character. Frontmatter shows that a file is a note all the same.
function isBinary(text: string): boolean {
  const controls = [...text.slice(0, 4096).matchAll(/\p{Cc}/gu)].map(([char]) => char).filter((char) => char < '\t');
  return controls.length > 1 && controls.includes('\0') && !/^---\r?\n\w+:/.test(text);
}

/** The text of a file, with LF line ends. It throws if the file holds no text. */
export function readText(path: string): string {
  const text = decodeText(readBytes(path));
  if (isBinary(text)) throw new RecallError('STORE_ERROR', `Cannot read ${path}: ${NOT_TEXT}`, { path });
  return withLineFeeds(text);
}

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
