import type { Stats } from 'node:fs';
import type { Warning } from '../../contract/memory.ts';
import type { Batch, Entry, Unit } from '../../sources/source.ts';
import { decodeText, isUnicode, NOT_UNICODE } from '../../text/decode.ts';
import { stampOf } from '../files.ts';
import type { Document } from './document.ts';
import { readBytes } from './read.ts';
import type { Warn } from './warn.ts';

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
    warn('file_skipped', `Skipped ${path}: it is a binary file. Save it as text, or move it away.`);
    yield { entries: [], warnings };
    return;
  }
  if (!isUnicode(bytes)) warn('encoding', NOT_UNICODE);
  const { parseDocument } = await import('./document.ts');
  yield { entries: await toEntries(parseDocument(text, warn), warn), warnings };
}

// Near its start are a zero and another control character. Frontmatter shows that a file is a note all the same.
function isBinary(text: string): boolean {
  const controls = [...text.slice(0, 4096).matchAll(/\p{Cc}/gu)].map(([char]) => char).filter((char) => char < '\t');
  return controls.length > 1 && controls.includes('\0') && !/^---\r?\n\w+:/.test(text);
}
