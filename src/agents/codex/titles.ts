import { join } from 'node:path';
import { statFile, withFile } from '../../readers/files.ts';
import { plainChunks } from '../../readers/jsonl/chunks.ts';
import { asString, parseFields } from '../../readers/jsonl/fields.ts';
import { splitLines } from '../../readers/jsonl/lines.ts';
import type { Scan } from '../../sources/source.ts';

const FIRST_ID = /^\{"id":"([^"\\]+)"/;

/** The names given to these threads. They are read on every call, since the cache would keep them unmasked. */
export function readTitles(scan: Scan, home: string, threads: Set<string>): Map<string, string> {
  const path = join(home, 'session_index.jsonl');
  const titles = new Map<string, string>();
  if (threads.size === 0 || !statFile(scan, path)) return titles;
  try {
    withFile(path, (file, { size }) => {
      for (const [text = ''] of splitLines(plainChunks(file, 0, size))) {
        const named = FIRST_ID.exec(text)?.[1];
        if (named && !threads.has(named)) continue;
        const record = parseFields(text);
        const [id, title] = [asString(record?.id), asString(record?.thread_name)];
        if (id && title) titles.set(id, title);
      }
    });
  } catch {
    const message = `Cannot read ${path}, so Codex sessions go without their names. Check its permissions.`;
    scan.warn({ code: 'file_skipped', message, path });
  }
  return titles;
}
