import { makeId } from '../../readers/files.ts';
import type { Entry } from '../../sources/source.ts';
import { splitIntoBlocks, type TextBlock } from '../../text/outline.ts';
import type { TaskGroup } from './handbook.ts';

type Shared = Pick<Entry, 'scope' | 'time'>;

// Lists of files and search terms, and the summary's index of every project's memory.
const BOOKKEEPING = /^(?:rollout_summary_files|keywords|what.s in memory)/i;
const METADATA = /^(?:scope|applies_to)\*{0,2}:|^v\d+$/i;

/** The spelling under which two copies of a fact are the same. */
const normalizeFact = (fact: string): string =>
  fact.toLowerCase().replace(/\[task [^\]]{0,40}\]|[^\p{L}\p{N}]/gu, '') || fact;

/** One memory for each fact of a task group. */
export function groupFacts({ text, offset, title, cwd }: TaskGroup, shared: Shared): Entry[] {
  return findFactBlocks(text).map((block) => ({
    ...toFactEntry(block, shared),
    id: makeId('codex', 'fact', cwd, normalizeFact(block.content)),
    title: title || block.headings.at(-1),
    line: offset + block.line,
  }));
}

/** One memory for each item of `memory_summary.md`, which holds for every project. */
export function summaryFacts(text: string, time: number): Entry[] {
  return findFactBlocks(text).map((block) => {
    const personal = block.headings.some((heading) => /user profile/i.test(heading));
    return {
      ...toFactEntry(block, { scope: 'global', time }),
      id: makeId('codex', 'summary', normalizeFact(block.content)),
      title: block.headings.at(-1),
      ...(personal && { type: 'user', personal }),
    };
  });
}

/** The entries whose fact is not among `known`, each once. */
export function withoutRepeats(entries: Entry[], known: Entry[] = []): Entry[] {
  const seen = new Set(known.map(({ content }) => normalizeFact(content)));
  return entries.filter(({ content }) => seen.size < seen.add(normalizeFact(content)).size);
}

const findFactBlocks = (text: string): TextBlock[] =>
  splitIntoBlocks(text).filter(
    ({ content, headings }) => !METADATA.test(content) && !headings.some((heading) => BOOKKEEPING.test(heading)),
  );

function toFactEntry({ content, line, headings }: TextBlock, shared: Shared): Omit<Entry, 'id'> {
  return { kind: 'memory', type: typeFromHeadings(headings), content, line, spansLines: true, ...shared };
}

function typeFromHeadings(headings: string[]): string {
  const sections = headings.filter((heading) => !/^task\b/i.test(heading)).join('\n');
  if (/preference/i.test(sections)) return 'preference';
  return /failure/i.test(sections) ? 'lesson' : 'fact';
}
