import type { Stats } from 'node:fs';
import type { Warning } from '../../contract/memory.ts';
import { decodeText, isBinary } from '../../text/decode.ts';
import { stampOf } from '../files.ts';
import type { Batch, Entry, Unit } from '../source.ts';
import type { Document, Warn } from './document.ts';
import { readBytes } from './read.ts';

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
  // A note may hold a zero byte, and its frontmatter shows that it is text all the same.
  if (isBinary(bytes) && !/^---\r?\n\w+:/.test(bytes.toString('latin1', 0, 64))) {
    warn('file_skipped', `Skipped ${path}: it is a binary file. Save it as text, or move it away.`);
    yield { entries: [], warnings };
    return;
  }
  const { parseDocument } = await import('./document.ts');
  yield { entries: await toEntries(parseDocument(decodeText(bytes), warn), warn), warnings };
}
