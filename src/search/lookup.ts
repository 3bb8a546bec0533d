import type { SourceName, StoreError } from '../contract/memory.ts';
import type { Corpus } from '../index/corpus.ts';
import { SOURCE_NAMES } from '../sources/names.ts';
import { hashText } from '../text/hash.ts';
import { idOfRow } from './memory-of.ts';

/** The row with this id. For the id of a whole that was cut, its first piece. */
export function findRow(corpus: Corpus, id: string): { row: number; isWhole: boolean } | undefined {
  const rowsOf = (entry: string): number[] =>
    corpus
      .rowsWith('idHash', hashText(entry))
      .sort((a, b) => (corpus.visibility[a] as number) - (corpus.visibility[b] as number));
  const [whole] = rowsOf(id);
  if (whole !== undefined) return { row: whole, isWhole: true };
  const piece = rowsOf(id.replace(/#[^#]*$/, '')).find((row) => idOfRow(corpus, row) === id);
  return piece === undefined ? undefined : { row: piece, isWhole: false };
}

const OWN_IDS: SourceName[] = ['notes', 'adr', 'happy-memory'];

/** The failure that may be hiding a memory with this id. An id without a source's prefix is its store's own. */
export function findErrorHiding(id: string, errors: StoreError[]): StoreError | undefined {
  const named = SOURCE_NAMES.find((source) => new RegExp(`^${source}-[a-z0-9]{10}(?:[#~]|$)`).test(id));
  const isUuid = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(id);
  // The turns that Entire stores keep the ids of their agents.
  const suspects = named ? [named, 'entire'] : OWN_IDS.filter((source) => isUuid || source !== 'happy-memory');
  return errors.find(({ source }) => suspects.includes(source));
}
