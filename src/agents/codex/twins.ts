import { withoutElement } from '../../readers/jsonl/elements.ts';
import { hashText } from '../../text/hash.ts';
import type { Utterance } from './utterances.ts';

export type Stream = 'items' | 'events';

/** For each stream, the fingerprints of its latest utterances that the other has not yet repeated. */
export type Unpaired = Record<Stream, number[]>;

const MOST_UNPAIRED = 32;

/** What both copies of an utterance share. The streams join parts differently, and only one keeps a plan inline. */
export function makeFingerprint({ type, text }: Utterance): number {
  const words = withoutElement(text, 'proposed_plan').trim() || text;
  return hashText(type + words.replace(/\s+/g, ''));
}

/**
 * Whether the other stream already had this utterance. Pairing them, and not choosing a stream, keeps what
 * only one has, and keeps words that were truly said twice.
 */
export function isTwin(unpaired: Unpaired, stream: Stream, fingerprint: number): boolean {
  const other = stream === 'items' ? 'events' : 'items';
  const at = unpaired[other].lastIndexOf(fingerprint);
  if (at >= 0) unpaired[other] = unpaired[other].toSpliced(at, 1);
  else unpaired[stream] = [...unpaired[stream], fingerprint].slice(-MOST_UNPAIRED);
  return at >= 0;
}
