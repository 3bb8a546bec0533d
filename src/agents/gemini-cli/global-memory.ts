import type { SourceName } from '../../contract/memory.ts';
import { makeId } from '../../readers/files.ts';
import type { Document } from '../../readers/markdown/document.ts';
import { markdownUnit } from '../../readers/markdown/unit.ts';
import { findFile } from '../../readers/markdown/walk.ts';
import type { Entry, Scan } from '../../sources/source.ts';

const SAVED_BY_TOOL = /^(?:Gemini|Qwen)\sAdded\sMemories$/i;

/** Adds the user's own GEMINI.md or QWEN.md, into which the agent also writes what it is told to remember. */
export function addGlobalMemory(scan: Scan, source: SourceName, path: string): void {
  const file = findFile(scan, path);
  if (file)
    scan.add(markdownUnit(file, { store: path }, (document) => readEntries(source, document, file.stats.mtimeMs)));
  scan.looked(path, file ? 'found' : 'absent');
}

async function readEntries(source: SourceName, { body, line }: Document, modified: number): Promise<Entry[]> {
  const { splitIntoBlocks } = await import('../../text/outline.ts');
  const blocks = new Map(splitIntoBlocks(body).map((block) => [block.content, block]));
  return [...blocks.values()].map((block) => ({
    id: makeId(source, 'global', block.content),
    kind: 'memory',
    type: block.headings.some((heading) => SAVED_BY_TOOL.test(heading)) ? 'fact' : 'instruction',
    scope: 'global',
    content: block.content,
    keywords: block.headings.filter((heading) => !SAVED_BY_TOOL.test(heading)).join('\n'),
    line: line + block.line - 1,
    spansLines: true,
    time: Math.floor(modified),
  }));
}
