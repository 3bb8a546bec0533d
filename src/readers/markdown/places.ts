import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quietList } from '../../project/quiet.ts';
import type { Scan } from '../../sources/source.ts';
import { plural } from '../../text/plural.ts';
import { findMarkdown, type MarkdownFile, type WalkOptions } from './walk.ts';

/** The paths under `root` that have these names in any letter case. One that is not there keeps its spelling. */
export function findInAnyCase(root: string, names: string[]): string[] {
  const listings = new Map<string, string[]>();
  const matches = (folder: string, name: string): string[] => {
    // A folder that cannot be listed is reported when the path through it is tried.
    const listing = listings.get(folder) ?? quietList(folder);
    listings.set(folder, listing);
    const wanted = name.toLowerCase();
    return listing.filter((entry) => entry.toLowerCase() === wanted).map((entry) => join(folder, entry));
  };
  return names.flatMap((name) => {
    const found = name.split('/').reduce((folders, part) => folders.flatMap((at) => matches(at, part)), [root]);
    return found.length > 0 ? found : [join(root, name)];
  });
}

/** The Markdown files of one place that no earlier place had. `seen` holds their real paths. */
export function searchPlace(scan: Scan, place: string, options: WalkOptions, seen: Set<string>): MarkdownFile[] {
  let isSkipped = false;
  const watched: Scan = Object.create(scan);
  watched.looked = (path, status, detail) => {
    isSkipped ||= path === place;
    scan.looked(path, status, detail);
  };
  const files = findMarkdown(watched, place, options);
  const noun = options.accepts ? 'document' : 'Markdown file';
  if (files.length > 0) scan.looked(place, 'found', plural(files.length, noun));
  else if (!existsSync(place) && !isSkipped) scan.looked(place, 'absent');
  else if (!isSkipped) scan.looked(place, 'skipped', `it holds no ${noun}`);
  return files.filter(({ real }) => !seen.has(real) && seen.add(real));
}
