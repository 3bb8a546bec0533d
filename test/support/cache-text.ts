import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { bytesInMemory, Segment } from '../../src/index/segment/reader.ts';

function segmentText(name, bytes) {
  const segment = new Segment(name, bytesInMemory(bytes));
  const rows = Array.from({ length: segment.footer.count }, (_, row) => segment.row(row));
  return JSON.stringify([segment.footer, segment.terms(''), rows]);
}

/** All that the files under a cache folder say, with the segments inflated. */
export const cacheText = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => (path.endsWith('.seg') ? segmentText(path, readFileSync(path)) : readFileSync(path, 'latin1')))
    .join('\n');
