import { basename, dirname, extname, join, resolve } from 'node:path';
import { isInside, realPath, relativePath } from '../../project/paths.ts';
import { searchPlace, spellingsOf } from '../../readers/markdown/places.ts';
import { readText } from '../../readers/markdown/read.ts';
import { markdownUnit } from '../../readers/markdown/unit.ts';
import { findFile, type MarkdownFile } from '../../readers/markdown/walk.ts';
import type { Scan, Source, Unit } from '../../readers/source.ts';

const USUAL_FOLDERS = [
  'docs/adr',
  'doc/adr',
  'docs/adrs',
  'docs/decisions',
  'docs/architecture/decisions',
  'doc/architecture/decisions',
  'adr',
];
const INDEX_PAGE = /^_?(?:readme|index|toc|summary|contributing)(?:\.[a-z-]{2,5})?$/i;
// `adr-template` and `0000-template`, but not `0012-email-template`, which is a decision.
const TEMPLATE =
  /^(?:(?:\d+|[nx]{3,4}|yyyy\w*|m?adr|decision|record)?[-_ .])*template(?:[-_ .](?:m?adr|bare|minimal|short|long|full))*$/i;
const LONGEST_POINTER = 4096;

/** Architecture decision records. */
export const adr: Source = {
  name: 'adr',
  perProject: true,
  discover(scan) {
    const { root } = scan.project;
    const seen = new Set<string>();
    for (const folder of new Set([...spellingsOf(root, USUAL_FOLDERS), ...namedFolder(scan)])) {
      const files = searchPlace(scan, folder, { confinedTo: root }, seen);
      for (const file of files.filter(isRecord)) scan.add(unitOf(scan, folder, file));
    }
  },
};

function isRecord({ path }: MarkdownFile): boolean {
  const name = basename(path, extname(path));
  return !INDEX_PAGE.test(name) && !TEMPLATE.test(name) && !/^[_.]?templates?$/i.test(basename(dirname(path)));
}

// The folder in `.adr-dir`. A cloned repository wrote that file, so it may name nothing outside.
function namedFolder(scan: Scan): string[] {
  const { root } = scan.project;
  const pointer = findFile(scan, join(root, '.adr-dir'), { confinedTo: root });
  if (!pointer) return [];
  try {
    const name = pointer.stats.size > LONGEST_POINTER ? '' : (readText(pointer.path).trim().split('\n')[0] ?? '');
    const folder = resolve(root, name.trim().replaceAll('\\', '/'));
    if (/^[^\0]+$/.test(name) && isInside(root, folder) && isInside(root, realPath(folder))) return [folder];
    const why = 'it does not name a folder inside the repository';
    scan.looked(pointer.path, 'skipped', why);
    scan.warn({ code: 'file_skipped', message: `Ignored ${pointer.path}: ${why}. Correct it.`, path: pointer.path });
  } catch (error) {
    scan.fail(pointer.path, error);
  }
  return [];
}

function unitOf(scan: Scan, store: string, file: MarkdownFile): Unit {
  const { root } = scan.project;
  return markdownUnit(file, { store, directory: root }, async (document, warn) => {
    const { recordOf } = await import('./record.ts');
    return recordOf(document, relativePath(root, file.path), warn);
  });
}
