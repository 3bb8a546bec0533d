const TAG = /<(\/?)private\s{0,4}>/gi;

/** What stands in the place of private text. */
export const PRIVATE = '[private]';

/**
 * The text without what stands between `<private>` and `</private>`. Where a person typed it, a tag that is not closed
 * hides the rest. Elsewhere such a tag is only mentioned, or part of a log.
 */
export function withoutPrivateText(text: string, { isTyped }: { isTyped: boolean }): string {
  let kept = '';
  let from = 0;
  let depth = 0;
  for (const { 0: tag, 1: closes, index } of text.matchAll(TAG)) {
    if (!closes && depth++ === 0) {
      kept += text.slice(from, index);
      from = index;
    } else if (closes && depth > 0 && --depth === 0) {
      kept += PRIVATE;
      from = index + tag.length;
    }
  }
  return kept + (depth > 0 && isTyped ? PRIVATE : text.slice(from));
}
