import { basename, extname } from 'node:path';
import { idOf, stampOf } from '../../readers/files.ts';
import type { Document } from '../../readers/markdown/document.ts';
import { readText } from '../../readers/markdown/read.ts';
import { markdownUnit } from '../../readers/markdown/unit.ts';
import { findMarkdown, type MarkdownFile } from '../../readers/markdown/walk.ts';
import type { Entry, Scan } from '../../readers/source.ts';
import { shortHash } from '../../text/hash.ts';
import { plural } from '../../text/plural.ts';
import { type Betrays, referencesIn, referenceTo, spansOf } from './index-spans.ts';
import type { MemoryStore } from './memory-stores.ts';
import { PERSONAL_TYPE, type Topic, topicOf, typeInName } from './topic.ts';

const isIndex = ({ path }: MarkdownFile): boolean => basename(path).toLowerCase() === 'memory.md';

/** Adds each file of an auto-memory folder. What the index may show depends on the files that it links to. */
export function addMemories(scan: Scan, store: MemoryStore): void {
  const files = findMarkdown(scan, store.path, { confinedTo: store.confinedTo });
  const hiddenTypes = [...scan.settings.excludeTypes, ...(scan.settings.personal ? [] : [PERSONAL_TYPE])];
  const isStranger = ({ originSession = '' }: Topic): boolean => store.strangers.includes(originSession);
  const strangers = store.strangers.length > 0 ? shortHash(...store.strangers) : '';

  async function entriesOf(file: MarkdownFile, document: Document): Promise<Entry[]> {
    const topic = topicOf(file.path, document);
    const entry = memoryOf(store, file, document, topic);
    if (isStranger(topic) || !entry.content) return [];
    if (!isIndex(file) || entry.personal) return [entry];
    return indexEntries(entry, await betrayer(files, hiddenTypes, isStranger));
  }

  for (const file of files) {
    const siblings = isIndex(file)
      ? shortHash(...hiddenTypes, files.map(({ path, stats }) => path + stampOf(stats)).join())
      : '';
    const stamp = `${stampOf(file.stats)}${siblings}${strangers}${store.directory ? '' : 'global'}`;
    const fields = { stamp, store: store.path, directory: store.directory };
    scan.add(markdownUnit(file, fields, (document) => entriesOf(file, document)));
  }
  const shared = strangers && '; another project has the same folder name, and what its sessions saved is left out';
  scan.looked(store.path, files.length > 0 ? 'found' : 'absent', plural(files.length, 'auto-memory file') + shared);
}

function memoryOf(store: MemoryStore, file: MarkdownFile, document: Document, topic: Topic): Entry {
  const stem = basename(file.path, extname(file.path));
  const isCloned = store.confinedTo !== undefined;
  return {
    id: idOf('claude-code', file.path),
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

function indexEntries(whole: Entry, betrays: Betrays): Entry[] {
  if (!whole.content.split('\n').some(betrays)) return [whole];
  return spansOf(whole.content, betrays).map(({ content, line }, at) => ({
    ...whole,
    id: at === 0 ? whole.id : idOf('claude-code', whole.id, content.split('\n', 1)[0] ?? ''),
    content,
    line: (whole.line ?? 1) + line,
  }));
}

// A link to a file that is gone or unreadable is judged by the file's name.
async function betrayer(
  files: MarkdownFile[],
  types: string[],
  isStranger: (topic: Topic) => boolean,
): Promise<Betrays> {
  const hidden = new Map<string, boolean>();
  for (const { path } of files) {
    const topic = await readTopic(path);
    if (!topic) continue;
    const isHidden = types.includes(topic.type ?? '') || isStranger(topic);
    for (const name of [basename(path), topic.name ?? ''].map(referenceTo))
      hidden.set(name, isHidden || hidden.get(name) === true);
  }
  hidden.delete('');
  return (line) =>
    referencesIn(line).some((name) => hidden.get(name) ?? types.includes(typeInName(`${name}.md`) ?? ''));
}

// The file's own unit reports whatever is wrong with it.
async function readTopic(path: string): Promise<Topic | undefined> {
  const { parseDocument } = await import('../../readers/markdown/document.ts');
  try {
    return topicOf(
      path,
      parseDocument(readText(path), () => {}),
    );
  } catch {
    return undefined;
  }
}
