/** `text` without every span from `opening` to `closing`. One that is never closed stays. */
export function withoutSpans(text: string, opening: string, closing: string): string {
  let kept = '';
  let from = 0;
  for (let start = text.indexOf(opening); start >= 0; start = text.indexOf(opening, from)) {
    const end = text.indexOf(closing, start);
    if (end < 0) break;
    kept += text.slice(from, start);
    from = end + closing.length;
  }
  return kept + text.slice(from);
}

/** `text` without the elements of this name, which an agent added to it. */
export const withoutElement = (text: string, name: string): string => withoutSpans(text, `<${name}>`, `</${name}>`);

/** What the first element of this name holds. */
export function elementText(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`);
  const end = start < 0 ? -1 : text.indexOf(`</${name}>`, start);
  return end < 0 ? undefined : text.slice(start + name.length + 2, end);
}

/** A summary without its first line, if that is only the agent's fixed introduction. */
export function withoutPreamble(summary: string, preamble: RegExp): string {
  const feed = summary.indexOf('\n');
  return feed > 0 && feed < 1000 && preamble.test(summary.slice(0, feed).trim()) ? summary.slice(feed + 1) : summary;
}
