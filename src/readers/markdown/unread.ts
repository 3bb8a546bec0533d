import { extname, parse } from 'node:path';
import { relativePath } from '../../project/paths.ts';
import type { Scan } from '../../sources/source.ts';

// Files in which people write prose. Nobody expects an image or a script to be recalled.
const DOCUMENT =
  /^\.(?:docx?|odt|rtf|pages|pdf|html?|org|tex|typ|textile|(?:media)?wiki|ipynb|[qr]md|mdown|mkd|asc|ad|mdx|re?st|adoc|asciidoc|te?xt)$/i;
const MOST_NAMED = 3;

/**
 * Lists for `doctor` the files of a folder whose format is not read. Those that could hold a memory also get one
 * warning between them, unless a file of the same name was read, as the source of an exported PDF is.
 */
export function reportOtherFormats(scan: Scan, folder: string, paths: string[], read: string[], formats: string): void {
  for (const path of paths) scan.looked(path, 'skipped', `it is not ${formats}`);
  const documents = paths.filter((path) => DOCUMENT.test(extname(path)));
  if (documents.length === 0) return;
  const readNames = new Set(read.map((path) => parse(path).name));
  const names = documents.filter((path) => !readNames.has(parse(path).name)).map((path) => relativePath(folder, path));
  if (names.length === 0) return;
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  const message = `Skipped ${names.slice(0, MOST_NAMED).join(', ')}${more} in ${folder}: only ${formats} is read there.`;
  scan.warn({ code: 'file_skipped', message, path: folder });
}
