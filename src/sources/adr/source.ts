import { relativePath } from '../../project/paths.ts';
import { detectFormat, isFolderPage } from '../../readers/markdown/formats.ts';
import { searchPlace } from '../../readers/markdown/places.ts';
import { markdownUnit } from '../../readers/markdown/unit.ts';
import { reportOtherFormats } from '../../readers/markdown/unread.ts';
import { isMarkdown, type MarkdownFile } from '../../readers/markdown/walk.ts';
import type { Scan, Source, Unit } from '../source.ts';
import { findRecordFolders } from './folders.ts';
import { whyNotRecord } from './recognize.ts';

const FORMATS = 'Markdown, MDX, reStructuredText, AsciiDoc or plain text';

/** Architecture decision records. */
export const adr: Source = {
  name: 'adr',
  perProject: true,
  async discover(scan) {
    const seen = new Set<string>();
    const units = (await findRecordFolders(scan)).flatMap((folder) =>
      findRecords(scan, folder, seen).map((file) => makeRecordUnit(scan, folder, file)),
    );
    // Of two records that give themselves one id, the first keeps it. That is the plain Markdown file.
    const isPlain = ({ path }: Unit): boolean => isMarkdown(path) && !isFolderPage(path);
    for (const unit of [...units.filter(isPlain), ...units.filter((each) => !isPlain(each))]) scan.add(unit);
  },
};

// Every other file in the folder is reported, with the reason why it is not read.
function findRecords(scan: Scan, folder: string, seen: Set<string>): MarkdownFile[] {
  const others: string[] = [];
  const accepts = (name: string): boolean => detectFormat(name) !== undefined;
  const options = { confinedTo: scan.project.root, accepts, onOtherFile: (path: string) => others.push(path) };
  const documents = searchPlace(scan, folder, options, seen);
  const unseen = others.filter((path) => !seen.has(path) && seen.add(path));
  reportOtherFormats(
    scan,
    folder,
    unseen,
    documents.map(({ path }) => path),
    FORMATS,
  );
  return documents.filter((file) => {
    const why = whyNotRecord(scan, file, folder, documents);
    if (why) scan.looked(file.path, 'skipped', why);
    return !why;
  });
}

function makeRecordUnit(scan: Scan, store: string, file: MarkdownFile): Unit {
  const { root } = scan.project;
  return markdownUnit(file, { store, directory: root }, async (document, warn) => {
    const { readRecord } = await import('./record.ts');
    return readRecord(document, relativePath(root, file.path), warn);
  });
}
