import { basename, dirname, extname, sep } from 'node:path';
import { ifReadable, relativePath } from '../../project/paths.ts';
import { detectFormat, isFolderPage, isMarkdown } from '../../readers/markdown/formats.ts';
import { reportOtherFormats, searchPlace } from '../../readers/markdown/places.ts';
import { markdownUnit, readText } from '../../readers/markdown/unit.ts';
import type { MarkdownFile } from '../../readers/markdown/walk.ts';
import type { FileSearch } from '../../readers/repository-files.ts';
import type { Source, Unit } from '../source.ts';
import { findRecordFolders, USUAL_FOLDERS } from './folders.ts';
import { readRecord } from './record.ts';

const FORMATS = 'Markdown, MDX, reStructuredText, AsciiDoc or plain text';

/** Architecture decision records. */
export const adr: Source = {
  name: 'adr',
  perProject: true,
  async discover(scan) {
    for (const unit of await listRecords(scan)) scan.add(unit);
  },
};

/** One unit for each decision record. */
export async function listRecords(scan: FileSearch): Promise<Unit[]> {
  const seen = new Set<string>();
  const units: Unit[] = [];
  for (const folder of await findRecordFolders(scan)) {
    for (const file of await findRecords(scan, folder, seen)) units.push(makeRecordUnit(scan, folder, file));
  }
  // Of two records that give themselves one id, the first keeps it. That is the plain Markdown file.
  const isPlain = ({ path }: Unit): boolean => isMarkdown(path) && !isFolderPage(path);
  return [...units.filter(isPlain), ...units.filter((unit) => !isPlain(unit))];
}

// Every other file in the folder is reported, with the reason why it is not read.
async function findRecords(scan: FileSearch, folder: string, seen: Set<string>): Promise<MarkdownFile[]> {
  const others: string[] = [];
  const accepts = (name: string): boolean => detectFormat(name) !== undefined;
  const options = { confinedTo: scan.project.root, accepts, onOtherFile: (path: string) => others.push(path) };
  const isNamedByRepository = !USUAL_FOLDERS.includes(relativePath(scan.project.root, folder).toLowerCase());
  const documents = await searchPlace(scan, folder, { ...options, isNamedByRepository }, seen);
  const unseen = others.filter((path) => !seen.has(path) && seen.add(path));
  reportOtherFormats(scan, folder, unseen, documents, FORMATS);
  return documents.filter((file) => {
    const why = whyNotRecord(scan, file, folder, documents);
    if (why) scan.looked(file.path, 'skipped', why);
    return !why;
  });
}

function makeRecordUnit(scan: FileSearch, store: string, file: MarkdownFile): Unit {
  const { root } = scan.project;
  return markdownUnit(file, { store, directory: root }, (document, warn) =>
    readRecord(document, relativePath(root, file.path), warn),
  );
}

const INDEX_PAGE = /^_?(?:readme|index|toc|summary|contributing)(?:\.[a-z-]{2,5})?$/i;
// `adr-template` and `0000-template`, but not `0012-email-template`, which is a decision.
const TEMPLATE =
  /^(?:(?:\d+|[nx]{3,4}|yyyy\w*|m?adr|decision|record)?[-_ .])*template(?:[-_ .](?:m?adr|bare|minimal|short|long|full))*$/i;
const TEMPLATE_FOLDER = /^[_.]?templates?$/i;
const NUMBERED = /^(?:[a-z]{2,8}[-_ ]?)?\d/i;
const RECORD_FOLDER = /(?:^|\/)(?:adrs?|decisions)\//i;
const TOOL_TEXT = /^(?:requirements.*|CMakeLists|robots|LICENSE|llms)$/i;
const STATUS_LABEL = /^[^a-z\n]{0,10}status\b/im;

/** Why a document in a folder of records is not a record, or nothing if it is one. `all` are that folder's documents. */
function whyNotRecord(scan: FileSearch, file: MarkdownFile, folder: string, all: MarkdownFile[]): string | undefined {
  const name = basename(file.path, extname(file.path));
  const parent = dirname(file.path);
  const standsForFolder = isFolderPage(file.path) && parent !== folder;
  if (TEMPLATE.test(standsForFolder ? basename(parent) : name) || TEMPLATE_FOLDER.test(basename(parent))) {
    return 'it is a template';
  }
  if (INDEX_PAGE.test(name) && !(standsForFolder && isFolderOneRecord(file, all))) return 'it is an index page';
  if (detectFormat(file.path) !== 'text') return undefined;
  if (TOOL_TEXT.test(name)) return 'it is a file for a tool';
  // A cloned repository can point at any of its folders, and text files there may be private, as `passwords.txt` is.
  const isNumbered = NUMBERED.test(standsForFolder ? basename(parent) : name);
  if (isNumbered || RECORD_FOLDER.test(relativePath(scan.project.root, file.real))) return undefined;
  return 'in this folder, a plain text file needs a number at the start of its name';
}

// `0007-solr/README.md` is a record, and `2024/README.md` above numbered records is an index. Two signs of three decide.
function isFolderOneRecord(page: MarkdownFile, all: MarkdownFile[]): boolean {
  const prefix = dirname(page.path) + sep;
  const isNumbered = NUMBERED.test(basename(prefix));
  const holdsNoRecords = !all.some(({ path }) => path.startsWith(prefix) && NUMBERED.test(path.slice(prefix.length)));
  return isNumbered === holdsNoRecords ? isNumbered : hasStatus(page);
}

// A page that cannot be read counts as a record, because reading it as one reports the fault.
const hasStatus = ({ path }: MarkdownFile): boolean => ifReadable(() => STATUS_LABEL.test(readText(path))) ?? true;
