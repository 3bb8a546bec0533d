import type { SourceName } from '../contract/memory.ts';
import { makeId } from './files.ts';

/** Makes the ids of one file's items from what names each. Items with the same name are told apart by their order. */
export function idMaker(source: SourceName, file: string): (...name: string[]) => string {
  const counts = new Map<string, number>();
  return (...name) => {
    const first = makeId(source, file, ...name);
    const count = counts.get(first) ?? 0;
    counts.set(first, count + 1);
    return count === 0 ? first : makeId(source, first, count);
  };
}
