import { namedSecrets } from './secrets/named.ts';
import { placedSecrets } from './secrets/places.ts';
import { privateKeys, providerTokens } from './secrets/shapes.ts';

const REDACTED = '[redacted]';

/** The text with `[redacted]` in place of each credential, and nothing else changed. */
export function mask(text: string): string {
  const spans = [...privateKeys(text), ...providerTokens(text), ...placedSecrets(text), ...namedSecrets(text)];
  if (spans.length === 0) return text;
  let masked = '';
  let copied = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= copied) masked += text.slice(copied, start) + REDACTED;
    copied = Math.max(copied, end);
  }
  return masked + text.slice(copied);
}
