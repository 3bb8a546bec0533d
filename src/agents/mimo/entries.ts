import type { Scope } from '../../contract/memory.ts';
import { idMaker } from '../../readers/files.ts';
import type { Document } from '../../readers/markdown/document.ts';
import type { Entry } from '../../sources/source.ts';
import { countLines } from '../../text/lines.ts';
import { outline, splitIntoBlocks } from '../../text/outline.ts';

/** Where a file lies in MiMo's memory. */
interface MemoryLocation {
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

/** What stands under one heading, less the template's filler. */
interface HeadedText {
  /** Outermost first. */
  headings: string[];
  /** An unbroken span, empty where nothing was filled in. */
  content: string;
  line: number;
  hadFiller: boolean;
}

const PLACEHOLDER = /^(?:[-*] )?_?\(none(?: yet)?\)_?$/i;
const ITALIC = /^_[^_].*_$/;
const LONGEST_UNKNOWN_INSTRUCTION = 160;
// How the instructions of MiMo's templates begin.
const INSTRUCTION = new RegExp(
  `^_(?:${[
    'Cross-task facts',
    'Decisions reached through',
    'Description of what',
    'Errors encountered this',
    'Facts learned during',
    'Files actively being',
    'Hard constraints from',
    'Hierarchical view',
    'Major design choices',
    'Runtime state: branch, uncommitted',
    'The single next',
    "This session's specific",
    "User's most recent",
    'What is this project',
    'Writer-curated',
  ].join('|')})`,
);

// A model sometimes writes a section's content in place of its instruction, italics and all. So a line in other
// words than the template's is an instruction only under the title, over a placeholder, or if short and over more text.
function isInstruction(line: string, next: string | undefined, level: number): boolean {
  if (!ITALIC.test(line) || level === 0) return false;
  if (level === 1 || INSTRUCTION.test(line)) return true;
  return next !== undefined && (line.length <= LONGEST_UNKNOWN_INSTRUCTION || PLACEHOLDER.test(next));
}

function withoutFiller(text: string, firstLine: number, level: number): Omit<HeadedText, 'headings'> {
  const lines = text.split('\n');
  const filled = lines.map((line, at) => ({ text: line.trim(), at })).filter((line) => line.text);
  const said = filled.slice(isInstruction(filled[0]?.text ?? '', filled[1]?.text, level) ? 1 : 0);
  const isContent = (line: { text: string }): boolean => !PLACEHOLDER.test(line.text);
  const from = said.find(isContent)?.at ?? lines.length;
  const to = said.findLast(isContent)?.at ?? -1;
  const content = lines.slice(from, to + 1).join('\n');
  return { content: content.trim(), line: firstLine + from, hadFiller: filled.some(({ at }) => at < from || at > to) };
}

// A heading is one line, or two if it is underlined.
const HEADING = /^ {0,3}#.*\n?|^.*\n.*\n?/;

/** The text before the first heading, and the text under each. */
function splitAtHeadings({ body, line }: Document): HeadedText[] {
  const heads = [{ start: 0, level: 0, headings: [] }, ...outline(body).filter(({ kind }) => kind === 'heading')];
  let nextLine = line;
  return heads.map(({ start, level, headings }, at) => {
    const whole = body.slice(start, heads[at + 1]?.start);
    const text = level === 0 ? whole : whole.replace(HEADING, '');
    const firstLine = nextLine + countLines(whole, 0, whole.length - text.length);
    nextLine += countLines(whole, 0, whole.length);
    return { headings, ...withoutFiller(text, firstLine, level) };
  });
}

const isPlaceholder = (text: string): boolean => PLACEHOLDER.test(text);
