import { mask } from '../text/mask.ts';
import { openingWords } from '../text/snippet.ts';
import type { Searcher } from './searcher.ts';

/** A shorter prompt, such as "hi" or "continue", does not say what a session is about. */
export const FEWEST_WORDS = 4;
export const PROMPTS_TO_TRY = 5;

/** What the session of a row is about: its title, or else the start of its first telling prompt or plan. */
export function sessionSubject({ corpus, settings }: Searcher, row: number): string | undefined {
  const found = corpus.unit(row);
  const { unit, record } = found;
  const title = (unit.title && settings.redact ? mask(unit.title) : unit.title) || record.title;
  if (title) return title;
  const { kind, session } = corpus.facet(row);
  if (kind === 'memory' || session === undefined) return undefined;
  let first: number | undefined;
  let tried = 0;
  for (const other of corpus.rowsOf(found)) {
    const isOpening = corpus.step(other) === 0 && ['user', 'plan'].includes(corpus.facet(other).type);
    // One file may hold many sessions, as Aider's does.
    if (!isOpening || !corpus.visibility[other] || corpus.facet(other).session !== session) continue;
    first ??= other;
    if (corpus.wordCount(other) >= FEWEST_WORDS) first = other;
    if (corpus.wordCount(other) >= FEWEST_WORDS || ++tried === PROMPTS_TO_TRY) break;
  }
  if (first === undefined) return undefined;
  const { content } = corpus.stored(first);
  // A plan says what it is for in its first heading. So does a document that is pasted after "Do this:".
  const pattern = corpus.facet(first).type === 'plan' ? /^#{1,6} +(\S.*)/m : /^.{1,80}:\s+#{1,6} +(\S.*)/;
  const heading = pattern.exec(content)?.[1];
  return openingWords(heading ?? content);
}
