import { answeredSecrets } from './secrets/asked.ts';
import { namedSecrets } from './secrets/named.ts';
import { placedSecrets } from './secrets/places.ts';
import { columnSecrets, fieldSecrets } from './secrets/records.ts';
import { privateKeys, providerTokens } from './secrets/shapes.ts';
import type { SecretSpan } from './secrets/spans.ts';
import { keysInUrls, prefixedKeys, typedSecrets } from './secrets/unnamed.ts';

export const REDACTED = '[redacted]';

/** What is known of a text beyond its words. */
interface MaskContext {
  /** A person typed or pasted it, as a prompt or a name. */
  isTyped?: boolean;
  /** It answers a request for a secret. */
  isAsked?: boolean;
}

const findByContext = (text: string): SecretSpan[] => placedSecrets(text).concat(namedSecrets(text));

/** Where the credentials in a text are, in order and without overlap. */
export function secretSpans(text: string, { isTyped, isAsked }: MaskContext = {}): SecretSpan[] {
  const found = privateKeys(text).concat(
    providerTokens(text),
    findByContext(text),
    findInContinuedLines(text, findByContext),
    columnSecrets(text),
    fieldSecrets(text),
    prefixedKeys(text),
    keysInUrls(text),
    isTyped ? typedSecrets(text) : [],
    isAsked ? answeredSecrets(text) : [],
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
export function mask(text: string, context?: MaskContext): string {
  let masked = '';
  let copied = 0;
  for (const [start, end] of secretSpans(text, context)) {
    masked += text.slice(copied, start) + REDACTED;
    copied = end;
  }
  return masked + text.slice(copied);
}

const CONTINUATION = / ?\\\r?\n[ \t]*/g;

/** What `find` finds once each line that ends in a backslash is joined to the next, as offsets into the text as it is. */
function findInContinuedLines(text: string, find: (text: string) => SecretSpan[]): SecretSpan[] {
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

/** Whether any text in a value, at any depth, has something to mask. */
export function holdsCredential(value: unknown): boolean {
  if (typeof value === 'string') return mask(value) !== value;
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsCredential);
}
