// A folder in which an agent keeps one Markdown file for each memory, and perhaps an index named MEMORY.md.

import { basename, extname, sep } from 'node:path';
import type { SourceName } from '../contract/memory.ts';
import { ifReadable } from '../project/paths.ts';
import type { Entry, Scan } from '../sources/source.ts';
import { plural } from '../text/display.ts';
import { shortHash } from '../text/hash.ts';
import { decodeLink, normalizeType } from '../text/spelling.ts';
import { makeId } from './files.ts';
import { asArray, asFields, asString, asTime, type Fields } from './jsonl/fields.ts';
import type { Document } from './markdown/document.ts';
import { markdownUnit, readText } from './markdown/unit.ts';
import { findMarkdown, type MarkdownFile } from './markdown/walk.ts';
import { stampOf } from './stamps.ts';

export interface MemoryFolder {
  path: string;
  /** The project that it belongs to. Missing for a folder that every project shares. */
  directory?: string | undefined;
  /** The repository that holds the folder, out of which no symlink is followed. */
  confinedTo?: string | undefined;
  /** Set if another project has the same folder name. */
  sharing?: Sharing | undefined;
  /** Its subfolders hold something else, and are not read. */
  isFlat?: boolean;
}

/** How to tell whose a file is, in a folder that several projects write to. */
interface Sharing {
  /** By the id of a session, whether it is this project's. */
  sessions: Map<string, boolean>;
  /** Whether only this project can have written at this time. It decides for a file that names no known session. */
  isOwnTime(time: number): boolean;
}

const isIndex = ({ path }: MarkdownFile): boolean => basename(path).toLowerCase() === 'memory.md';

/** Adds each file of a memory folder. What the index may show depends on the files that it links to. */
export function addMemories(scan: Scan, source: SourceName, store: MemoryFolder): void {
  const { confinedTo, isFlat, sharing, directory } = store;
  const files = findMarkdown(scan, store.path, { confinedTo }).filter(
    ({ path }) => !isFlat || !path.includes(sep, store.path.length + 1),
  );
  const hiddenTypes = [...scan.settings.excludeTypes, ...(scan.settings.personal ? [] : [PERSONAL_TYPE])];
  const isOthersTime = ({ stats: { mtimeMs } }: MarkdownFile): boolean =>
    sharing?.isOwnTime(mtimeMs) === false ||
    (!!directory && !confinedTo && scan.project.wasOthers(directory, () => mtimeMs));
  const isStranger: StrangerTest = (file, { originSession = '' }) =>
    !(sharing?.sessions.get(originSession) ?? !isOthersTime(file));
  const strangers =
    sharing || files.some(isOthersTime)
      ? shortHash(`${[...(sharing?.sessions ?? [])]} ${files.map(isOthersTime)}`)
      : '';

  async function entriesOf(file: MarkdownFile, document: Document): Promise<Entry[]> {
    const topic = readTopicFile(file.path, document);
    const entry = { ...toEntry(store, file, document, topic), id: makeId(source, file.path) };
    if ((isStranger(file, topic) && !(sharing && isIndex(file))) || !entry.content) return [];
    if (!isIndex(file) || entry.personal) return [entry];
    const betrays = await makeHiddenLinkTest(files, hiddenTypes, isStranger);
    // Where others write to the index too, only a link shows whose a line is.
    const names = files.map(({ path }) => normalizeLinkedName(basename(path)));
    const isUnclaimed = (line: string): boolean =>
      !!line.trim() && !isHeading(line) && !findLinkedNames(line).some((name) => names.includes(name));
    return indexEntries(source, entry, (line) => betrays(line) || (!!sharing && isUnclaimed(line)));
  }

  for (const file of files) {
    const siblings = isIndex(file)
      ? shortHash(...hiddenTypes, files.map(({ path, stats }) => path + stampOf(stats)).join())
      : '';
    const stamp = `${stampOf(file.stats)}${siblings}${strangers}${store.directory ? '' : 'global'}`;
    const fields = { stamp, store: store.path, directory: store.directory };
    scan.add(markdownUnit(file, fields, (document) => entriesOf(file, document)));
  }
  const shared = strangers && '; what another project may have saved there is left out';
  if (files.length > 0) scan.looked(store.path, 'found', plural(files.length, 'auto-memory file') + shared);
  else scan.looked(store.path, 'absent');
}

function toEntry(store: MemoryFolder, file: MarkdownFile, document: Document, topic: TopicFile): Omit<Entry, 'id'> {
  const stem = basename(file.path, extname(file.path));
  const isCloned = store.confinedTo !== undefined;
  return {
    kind: 'memory',
    type: topic.type ?? (isIndex(file) && document.body.includes('.md)') ? 'index' : 'fact'),
    scope: store.directory ? 'project' : 'global',
    ...(document.body
      ? { content: document.body, line: document.line, spansLines: true }
      : { content: topic.description ?? '' }),
    title: topic.name,
    keywords: [topic.description, isIndex(file) ? '' : stem.replace(/[_-]/g, ' ')].filter(Boolean).join('\n'),
    tags: topic.tags,
    time: topic.modified ?? (isCloned ? undefined : Math.floor(file.stats.mtimeMs)),
    personal: topic.type === PERSONAL_TYPE,
  };
}

function indexEntries(source: SourceName, whole: Entry, betrays: Betrays): Entry[] {
  if (!whole.content.split('\n').some(betrays)) return [whole];
  return findSpansToKeep(whole.content, betrays).map(({ content, line }, at) => ({
    ...whole,
    id: at === 0 ? whole.id : makeId(source, whole.id, content.split('\n', 1)[0] ?? ''),
    content,
    line: (whole.line ?? 1) + line,
  }));
}

/** Whether another project saved a file. */
type StrangerTest = (file: MarkdownFile, topic: TopicFile) => boolean;

// A link to a file that is gone or unreadable is judged by the file's name.
async function makeHiddenLinkTest(files: MarkdownFile[], types: string[], isStranger: StrangerTest): Promise<Betrays> {
  const hidden = new Map<string, boolean>();
  for (const file of files) {
    const { path } = file;
    const topic = await readTopic(path);
    if (!topic) continue;
    const isHidden = types.includes(topic.type ?? '') || isStranger(file, topic);
    for (const name of [basename(path), topic.name ?? ''].map(normalizeLinkedName))
      hidden.set(name, isHidden || hidden.get(name) === true);
  }
  hidden.delete('');
  return (line) =>
    findLinkedNames(line).some((name) => hidden.get(name) ?? types.includes(typeInName(`${name}.md`) ?? ''));
}

// The file's own unit reports whatever is wrong with it.
async function readTopic(path: string): Promise<TopicFile | undefined> {
  const { parseDocument } = await import('./markdown/document.ts');
  const text = ifReadable(() => readText(path));
  if (text === undefined) return undefined;
  const document = parseDocument(text, () => {});
  return readTopicFile(path, document);
}

/** What a memory file says of itself, in any of the three shapes of frontmatter. */
interface TopicFile {
  type: string | undefined;
  name: string | undefined;
  description: string | undefined;
  tags: string[];
  modified: number | undefined;
  originSession: string | undefined;
}

const PERSONAL_TYPE = 'user';

const TYPE_IN_NAME = /^(user|feedback|project|reference)(?:[_-]|\.md$)/i;

/** The type that a file's name suggests. */
const typeInName = (path: string): string | undefined => TYPE_IN_NAME.exec(basename(path))?.[1]?.toLowerCase();

function readTopicFile(path: string, { fields }: Document): TopicFile {
  const nested = Object.entries(asFields(fields.metadata)).map(([key, value]) => [key.toLowerCase(), value]);
  const metadata: Fields = Object.fromEntries(nested);
  const text = (key: string): string | undefined =>
    asString((asString(fields[key]) ?? asString(metadata[key]))?.trim());
  const tags = text('tags')?.split(',') ?? asArray(fields.tags ?? metadata.tags);
  const type = text('type');
  return {
    type: type ? normalizeType(type) : typeInName(path),
    name: text('name'),
    description: text('description'),
    tags: tags.flatMap((tag) => asString(tag)?.trim() || []),
    modified: asTime(text('modified')),
    originSession: text('originsessionid'),
  };
}

/** An unbroken run of an index's lines. `line` counts from 0. */
interface IndexSpan {
  content: string;
  line: number;
}

/** Whether a line refers to a memory that is not to be given away. */
type Betrays = (line: string) => boolean;

const measureIndent = (line: string): number => line.length - line.trimStart().length;
const isHeading = (line: string): boolean => /^#{1,6}\s/.test(line);
const startsBlock = (line: string): boolean => /^\s*(?:[-*+]\s|\d{1,9}[.)]\s|#{1,6}\s|\||\[|$)/.test(line);

/** What is left of an index without the lines that betray, and without the lines that go on from those. */
function findSpansToKeep(body: string, betrays: Betrays): IndexSpan[] {
  const lines = body.split('\n');
  const spans: IndexSpan[] = [];
  let start = 0;
  for (let at = 0; at < lines.length; at++) {
    if (!betrays(lines[at] ?? '')) continue;
    spans.push(...spanBetween(lines, start, at));
    start = endOfEntry(lines, at);
    at = start - 1;
  }
  return [...spans, ...spanBetween(lines, start, lines.length)];
}

function endOfEntry(lines: string[], first: number): number {
  const opening = lines[first] ?? '';
  for (let at = first + 1; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const isUnder = isHeading(opening)
      ? !isHeading(line)
      : measureIndent(line) > measureIndent(opening) || !startsBlock(line);
    if (!isUnder) return at;
  }
  return lines.length;
}

function spanBetween(lines: string[], start: number, end: number): IndexSpan[] {
  const run = lines.slice(start, end);
  const last = run.findLastIndex((line) => line.trim() !== '' && !isHeading(line));
  const first = run.findIndex((line) => line.trim() !== '');
  if (last < 0) return [];
  const content = run.slice(first, last + 1).join('\n');
  return [{ content: content.trim(), line: start + first }];
}

/** The file names and wiki names to which a line refers, in lower case. */
function findLinkedNames(line: string): string[] {
  const links = [...line.matchAll(/\]\(<?([^()<>#]{1,500})|\[\[([^[\]|#]{1,500})/g)].map(
    (match) => match[1] ?? match[2],
  );
  const words = line.split(/[\s`*"'()<>[\],:;|#]+/).filter((word) => /\.md\.?$/i.test(word));
  return [...links, ...words].map((target = '') => normalizeLinkedName(decodeLink(target).split(/[/\\]/).at(-1) ?? ''));
}

/** The spelling under which a file or a memory's name is compared with a reference. */
const normalizeLinkedName = (name: string): string =>
  name
    .trim()
    .replace(/\.md\.?$/i, '')
    .normalize('NFC')
    .toLowerCase();
