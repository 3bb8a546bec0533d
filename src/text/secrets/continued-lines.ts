import type { SecretSpan } from './spans.ts';

const CONTINUATION = / ?\\\r?\n[ \t]*/g;

/** What `find` finds once each line that ends in a backslash is joined to the next, as offsets into the text as it is. */
export function findInContinuedLines(text: string, find: (text: string) => SecretSpan[]): SecretSpan[] {
  if (!text.includes('\\\n') && !text.includes('\\\r\n')) return [];
  /** Where each line was joined, and how many characters had been taken out by then. */
  const joints: [at: number, removed: number][] = [];
  let removed = 0;
  const joined = text.replace(CONTINUATION, (continuation: string, at: number) => {
    joints.push([at - removed, removed + continuation.length - 1]);
    removed += continuation.length - 1;
    return ' ';
  });
  let passed = 0;
  return find(joined)
    .sort((a, b) => a[0] - b[0])
    .map(([start, end]) => {
      while ((joints[passed]?.[0] ?? start) < start) passed++;
      let last = passed;
      while ((joints[last]?.[0] ?? end) < end) last++;
      return [start + (joints[passed - 1]?.[1] ?? 0), end + (joints[last - 1]?.[1] ?? 0)];
    });
}
