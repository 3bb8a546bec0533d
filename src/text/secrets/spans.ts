/** Where a secret starts and ends. */
export type SecretSpan = [start: number, end: number];

/** The secrets that `locate` finds at the matches of a global pattern. The search goes on after each secret. */
export function findSpans(
  text: string,
  pattern: RegExp,
  locate: (match: RegExpExecArray, end: number) => SecretSpan | undefined,
): SecretSpan[] {
  const spans: SecretSpan[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const span = locate(match, pattern.lastIndex);
    if (!span) continue;
    spans.push(span);
    pattern.lastIndex = Math.max(pattern.lastIndex, span[1]);
  }
  return spans;
}

/** What a sticky pattern matches at an offset. */
export function matchAt(text: string, pattern: RegExp, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
