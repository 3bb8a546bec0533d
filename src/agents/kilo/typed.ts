import { basename } from 'node:path';
import { idMaker } from '../../readers/files.ts';
import type { MarkdownFile } from '../../readers/markdown/walk.ts';
import type { Entry } from '../../sources/source.ts';

const SEPARATOR = ' :: ';
const PROJECT_TYPES: [word: string, type: string][] = [
  ['decision', 'decision'],
  ['constraint', 'constraint'],
  ['question', 'open_question'],
];

function chooseType(name: string, section: string): string {
  if (name === 'corrections.md') return 'correction';
  if (name === 'environment.md') return 'environment';
  return PROJECT_TYPES.find(([word]) => section.toLowerCase().includes(word))?.[1] ?? 'fact';
}

function parseEntry(line: string): { key: string; content: string } | undefined {
  const at = line.startsWith('- ') ? line.indexOf(SEPARATOR) : -1;
  const key = at < 0 ? '' : line.slice(2, at).trim();
  return key ? { key, content: line.slice(at + SEPARATOR.length).trim() } : undefined;
}

/** One memory for each `- key :: text` line. As in Kilo, no other line counts, and the topmost entry is the newest. */
export function typedEntries(text: string, { path, stats }: MarkdownFile): Entry[] {
  const idFor = idMaker('kilo', path);
  const entries: Entry[] = [];
  let section = 'Facts';
  for (const [at, stored] of text.split('\n').entries()) {
    const line = stored.trim();
    if (line.startsWith('## ')) section = line.slice(3).trim();
    const parsed = parseEntry(line);
    if (!parsed) continue;
    entries.push({
      id: idFor(section, parsed.key),
      kind: 'memory',
      type: chooseType(basename(path), section),
      scope: 'project',
      title: parsed.key,
      content: parsed.content,
      keywords: section,
      time: Math.floor(stats.mtimeMs) - entries.length,
      line: at + 1,
      spansLines: true,
    });
  }
  return entries;
}
