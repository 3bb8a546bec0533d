import type { Scope } from '../../contract/memory.ts';
import type { Document } from '../../readers/markdown/document.ts';
import { blocksOf } from '../../readers/markdown/items.ts';
import { idMaker } from '../../readers/repeats.ts';
import type { Entry } from '../../readers/source.ts';
import { isPlaceholder, type Section, sectionsOf } from './sections.ts';

/** Where a file lies in MiMo's memory. */
export interface Place {
  scope: Scope;
  /** The id of the project or session. */
  owner: string;
  /** The path under the owner's folder. */
  key: string;
  time: number;
}

/** The text of one memory, and the words that name it within its file. */
interface Span extends Pick<Section, 'headings' | 'content' | 'line'> {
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

const typeOf = (types: [RegExp, string][], name: string): string | undefined =>
  types.find(([pattern]) => pattern.test(name))?.[1];

const sectionTypeOf = (headings: string[]): string | undefined =>
  headings.map((heading) => typeOf(SECTION_TYPES, heading)).findLast(Boolean);

function noteTimeOf(headings: string[]): number | undefined {
  const [, day, clock] = headings.map((heading) => NOTE_TIME.exec(heading)).find(Boolean) ?? [];
  return (day && Date.parse(`${day}T${clock}Z`)) || undefined;
}

const itemsOf = ({ headings, content, line }: Section): Span[] =>
  blocksOf(content)
    .filter((block) => !isPlaceholder(block.content))
    .map((block) => ({ headings, content: block.content, line: line + block.line - 1, name: [block.content] }));

// Content is one unbroken span, so a file with filler in it cannot be kept whole.
function spansOf(document: Document, fileType: string): Span[] {
  const sections = sectionsOf(document);
  const filled = sections.filter(({ content }) => content);
  if (fileType === 'memory') return filled.flatMap(itemsOf);
  const isDivided = sections.some(({ hadFiller, headings }) => hadFiller || noteTimeOf(headings));
  if (isDivided || filled.length === 0) return filled.map((section) => ({ ...section, name: section.headings }));
  const { heading, body, line } = document;
  return [{ headings: heading ? [heading] : [], content: body, line, name: [] }];
}

/** The memories of one file: an item of a fact list, a dated note, a filled section of a template, or all of it. */
export function entriesOf(document: Document, { scope, owner, key, time }: Place): Entry[] {
  const fileType = typeOf(FILE_TYPES, key) ?? 'free';
  const idFor = idMaker('mimo', `${scope}/${owner}/${key}`);
  return spansOf(document, fileType).map(({ headings, content, line, name }) => ({
    id: idFor(...name),
    kind: fileType === 'checkpoint' || fileType === 'progress' ? 'digest' : 'memory',
    type: (fileType === 'memory' && sectionTypeOf(headings)) || fileType,
    scope,
    session: scope === 'session' ? owner : undefined,
    title: headings.at(-1),
    keywords: headings.slice(1, -1).join(' ') || undefined,
    content,
    time: noteTimeOf(headings) ?? Math.floor(time),
    line,
    spansLines: true,
  }));
}
