/** An unbroken run of an index's lines. `line` counts from 0. */
export interface IndexSpan {
  content: string;
  line: number;
}

/** Whether a line refers to a memory that is not to be given away. */
export type Betrays = (line: string) => boolean;

const measureIndent = (line: string): number => line.length - line.trimStart().length;
const isHeading = (line: string): boolean => /^#{1,6}\s/.test(line);
const startsBlock = (line: string): boolean => /^\s*(?:[-*+]\s|\d{1,9}[.)]\s|#{1,6}\s|\||\[|$)/.test(line);

/** What is left of an index without the lines that betray, and without the lines that go on from those. */
export function findSpansToKeep(body: string, betrays: Betrays): IndexSpan[] {
  const lines = body.split('\n');
  const spans: IndexSpan[] = [];
  let start = 0;
  for (let at = 0; at < lines.length; at++) {
    if (!betrays(lines[at] as string)) continue;
    spans.push(...spanBetween(lines, start, at));
    start = endOfEntry(lines, at);
    at = start - 1;
  }
  return [...spans, ...spanBetween(lines, start, lines.length)];
}

function endOfEntry(lines: string[], first: number): number {
  const opening = lines[first] as string;
  for (let at = first + 1; at < lines.length; at++) {
    const line = lines[at] as string;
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
  return last < 0
    ? []
    : [
        {
          content: run
            .slice(first, last + 1)
            .join('\n')
            .trim(),
          line: start + first,
        },
      ];
}

/** The file names and wiki names to which a line refers, in lower case. */
export function findLinkedNames(line: string): string[] {
  const links = [...line.matchAll(/\]\(<?([^()<>#]{1,500})|\[\[([^[\]|#]{1,500})/g)].map(
    (match) => match[1] ?? match[2],
  );
  const words = line.split(/[\s`*"'()<>[\],:;|#]+/).filter((word) => /\.md\.?$/i.test(word));
  return [...links, ...words].map((target = '') =>
    normalizeLinkedName(decodeLinkTarget(target).split(/[/\\]/).at(-1) ?? ''),
  );
}

/** The spelling under which a file or a memory's name is compared with a reference. */
export const normalizeLinkedName = (name: string): string =>
  name
    .trim()
    .replace(/\.md\.?$/i, '')
    .normalize('NFC')
    .toLowerCase();

function decodeLinkTarget(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}
