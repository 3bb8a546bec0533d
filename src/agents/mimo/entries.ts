import type { Scope } from '../../contract/memory.ts';
import { idMaker } from '../../readers/files.ts';
import type { Document } from '../../readers/markdown/document.ts';
import type { Entry } from '../../sources/source.ts';
import { splitIntoBlocks } from '../../text/outline.ts';
import { type HeadedText, isPlaceholder, splitAtHeadings } from './sections.ts';

/** Where a file lies in MiMo's memory. */
export interface MemoryLocation {
  scope: Scope;
  /** The id of the project or session. */
  owner: string;
  /** The path under the owner's folder. */
  key: string;
  time: number;
}

/** The text of one memory, and the words that name it within its file. */
interface Span extends Pick<HeadedText, 'headings' | 'content' | 'line'> {
  name: string[];
}

const FILE_TYPES: [key: RegExp, type: string][] = [
  [/^memory(?:-.*)?\.md$/i, 'memory'],
  [/^checkpoint(?:-.*)?\.md$/, 'checkpoint'],
  [/^tasks\/[^/]+\/progress\.md$/, 'progress'],
  [/^tasks\/[^/]+\/notes\.md$/, 'notes'],
];
const SECTION_TYPES: [heading: RegExp, type: string][] = [
  [/^(?:rules|constraints)$/i, 'constraint'],
  [/\bdecisions$/i, 'decision'],
  [/\bpreferences$/i, 'preference'],
  [/^dead ends$/i, 'lesson'],
  [/^(?:project context|discovered durable knowledge)$/i, 'fact'],
];
const NOTE_TIME = /^\[turn \d+ · (\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)/;

const matchType = (types: [RegExp, string][], name: string): string | undefined =>
  types.find(([pattern]) => pattern.test(name))?.[1];

const findSectionType = (headings: string[]): string | undefined =>
  headings.map((heading) => matchType(SECTION_TYPES, heading)).findLast(Boolean);

function findNoteTime(headings: string[]): number | undefined {
  const [, day, clock] = headings.map((heading) => NOTE_TIME.exec(heading)).find(Boolean) ?? [];
  return (day && Date.parse(`${day}T${clock}Z`)) || undefined;
}

const splitItems = ({ headings, content, line }: HeadedText): Span[] =>
  splitIntoBlocks(content)
    .filter((block) => !isPlaceholder(block.content))
    .map((block) => ({ headings, content: block.content, line: line + block.line - 1, name: [block.content] }));

// Content is one unbroken span, so a file with filler in it cannot be kept whole.
function findSpans(document: Document, fileType: string): Span[] {
  const sections = splitAtHeadings(document);
  const filled = sections.filter(({ content }) => content);
  if (fileType === 'memory') return filled.flatMap(splitItems);
  const isDivided = sections.some(({ hadFiller, headings }) => hadFiller || findNoteTime(headings));
  if (isDivided || filled.length === 0) return filled.map((section) => ({ ...section, name: section.headings }));
  const { heading, body, line } = document;
  return [{ headings: heading ? [heading] : [], content: body, line, name: [] }];
}

/** The memories of one file: an item of a fact list, a dated note, a filled section of a template, or all of it. */
export function readEntries(document: Document, { scope, owner, key, time }: MemoryLocation): Entry[] {
  const fileType = matchType(FILE_TYPES, key) ?? 'free';
  const idFor = idMaker('mimo', `${scope}/${owner}/${key}`);
  return findSpans(document, fileType).map(({ headings, content, line, name }) => ({
    id: idFor(...name),
    kind: fileType === 'checkpoint' || fileType === 'progress' ? 'digest' : 'memory',
    type: (fileType === 'memory' && findSectionType(headings)) || fileType,
    scope,
    session: scope === 'session' ? owner : undefined,
    title: headings.at(-1),
    keywords: headings.slice(1, -1).join(' ') || undefined,
    content,
    time: findNoteTime(headings) ?? Math.floor(time),
    line,
    spansLines: true,
  }));
}
