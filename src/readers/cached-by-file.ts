import type { Scan } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';

interface Cached {
  /** The files' marks, joined. */
  marks: string;
  /** The distinct answers, and the place of each file's among them. */
  answers: string[];
  places: number[];
}

/**
 * An answer for each file of a folder, where most files give the same. One cached value holds them all, which is much
 * quicker to load than thousands. A file is read again when its mark changes. No mark may hold a slash.
 */
export function cachedByFile(scan: Scan, folder: string, marks: string[], read: (at: number) => string): string[] {
  const joined = marks.join('/');
  const { answers, places } = scan.cached(folder, shortHash(joined), (): Cached => {
    const last = scan.keep<Cached>(folder);
    const known = new Map(last?.marks.split('/').map((mark, at) => [mark, last.answers[last.places[at] as number]]));
    const all = marks.map((mark, at) => known.get(mark) ?? read(at));
    const distinct = [...new Set(all)];
    return { marks: joined, answers: distinct, places: all.map((answer) => distinct.indexOf(answer)) };
  });
  return places.map((place) => answers[place] as string);
}
