import { join } from 'node:path';
import { listFolder } from '../../readers/files.ts';
import { markdownUnit } from '../../readers/markdown/unit.ts';
import { findFile, type MarkdownFile } from '../../readers/markdown/walk.ts';
import type { Scan } from '../../sources/source.ts';
import { plural } from '../../text/display.ts';
import { readDigest } from './digest.ts';
import { type KiloFolder, readCachedField } from './folders.ts';
import { typedEntries } from './typed.ts';

const TYPED_FILES = ['project.md', 'environment.md', 'corrections.md'];

// A name is a time, `_`, and the session. A rewritten digest has two files for a moment, and the later one counts.
function digestFiles(scan: Scan, folder: string): MarkdownFile[] {
  const names = listFolder(scan, folder).flatMap(({ name }) => (name.endsWith('.md') ? name : []));
  const latest = new Map(names.map((name) => [name.slice(name.indexOf('_') + 1), name]));
  return [...latest.values()].flatMap((name) => findFile(scan, join(folder, name)) ?? []);
}

/** Adds the typed entries and the digests of one project's folder. */
export function addMemory(scan: Scan, { path, directory }: KiloFolder): void {
  if (readCachedField(scan, join(path, 'state.json'), 'enabled') === false) {
    scan.looked(path, 'skipped', 'memory is turned off for this project in Kilo (`enabled` in state.json)');
    return;
  }
  const fields = { directory, store: path };
  const typed = TYPED_FILES.flatMap((name) => findFile(scan, join(path, name)) ?? []);
  const digests = digestFiles(scan, join(path, 'sessions'));
  for (const file of typed) scan.add(markdownUnit(file, fields, ({ text }) => typedEntries(text, file)));
  for (const file of digests) scan.add(markdownUnit(file, fields, ({ text }) => readDigest(text, file)));
  scan.looked(path, 'found', `${plural(typed.length, 'file')} of typed entries, ${plural(digests.length, 'digest')}`);
}
