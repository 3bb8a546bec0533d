import { columnSecrets } from './secrets/columns.ts';
import { findInContinuedLines } from './secrets/continued-lines.ts';
import { namedSecrets } from './secrets/named.ts';
import { placedSecrets } from './secrets/places.ts';
import { privateKeys, providerTokens } from './secrets/shapes.ts';
import type { SecretSpan } from './secrets/spans.ts';

const REDACTED = '[redacted]';

const findByContext = (text: string): SecretSpan[] => placedSecrets(text).concat(namedSecrets(text));

/** Where the credentials in a text are, in order and without overlap. */
export function secretSpans(text: string): SecretSpan[] {
  const found = privateKeys(text).concat(
    providerTokens(text),
    findByContext(text),
    findInContinuedLines(text, findByContext),
    columnSecrets(text),
  );
  const spans: SecretSpan[] = [];
  for (const [start, end] of found.sort((a, b) => a[0] - b[0])) {
    const last = spans.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else spans.push([start, end]);
  }
  return spans;
}

/** The text with `[redacted]` in place of each credential, and nothing else changed. */
export function mask(text: string): string {
  let masked = '';
  let copied = 0;
  for (const [start, end] of secretSpans(text)) {
    masked += text.slice(copied, start) + REDACTED;
    copied = end;
  }
  return masked + text.slice(copied);
}
