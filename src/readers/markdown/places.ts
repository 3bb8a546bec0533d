import { existsSync } from 'node:fs';
import { extname, join, parse } from 'node:path';
import { quietList, relativePath } from '../../project/paths.ts';
import { plural } from '../../text/display.ts';
import { type FileSearch, findRepositoryFiles, withoutPrivateFiles } from '../repository-files.ts';
import { findMarkdown, type MarkdownFile, type Reporter, type WalkOptions } from './walk.ts';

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
export async function searchPlace(
  scan: FileSearch,
  place: string,
  options: WalkOptions & { isNamedByRepository?: boolean },
  seen: Set<string>,
): Promise<MarkdownFile[]> {
  let isSkipped = false;
  const watched: FileSearch = Object.create(scan);
  watched.looked = (path, status, detail) => {
    isSkipped ||= path === place;
    scan.looked(path, status, detail);
  };
  const all = findMarkdown(watched, place, options);
  const files = options.confinedTo ? await withoutPrivateFiles(watched, place, all, options.isNamedByRepository) : all;
  const noun = options.accepts ? 'document' : 'Markdown file';
  if (files.length > 0) scan.looked(place, 'found', plural(files.length, noun));
  else if (!existsSync(place) && !isSkipped) scan.looked(place, 'absent');
  else if (!isSkipped) scan.looked(place, 'skipped', `it holds no ${noun}`);
  return files.filter(({ real }) => !seen.has(real) && seen.add(real));
}

/** Given a file's path from the top of the repository, the path of the place that it reveals, if any. */
type Reveal = (path: string) => string | undefined;

/** Each is looked into on every call. */
const MOST_PLACES = 500;
// What lies in these belongs to a made-up project, not to this one.
const SAMPLE_FOLDER =
  /(?:^|\/)(?:_{0,2}(?:tests?|fixtures?|test[-_]?data)_{0,2}|examples?|samples?|templates?|\.[^/]+\/skills)\//i;

/** The places of memory inside a repository's packages, nearest first. They come from its cached list of files. */
export async function findPackagePlaces(scan: FileSearch, reveal: Reveal): Promise<string[]> {
  const { root } = scan.project;
  const files = await findRepositoryFiles(scan, 'packages', (path) => reveal(path) !== undefined);
  const places = [...new Set(files.flatMap((path) => reveal(path) ?? []))];
  for (const sample of places.filter((place) => SAMPLE_FOLDER.test(place))) {
    scan.looked(join(root, sample), 'skipped', 'it is inside a folder of tests, examples or templates');
  }
  const own = places.filter((place) => !SAMPLE_FOLDER.test(place)).sort((a, b) => depth(a) - depth(b));
  if (own.length > MOST_PLACES) {
    const message = `Only the ${MOST_PLACES} folders nearest to the top of the repository are read, of ${own.length}. The first that is left out is ${own[MOST_PLACES]}.`;
    scan.warn({ code: 'file_skipped', message, path: root });
  }
  return own.slice(0, MOST_PLACES).map((place) => join(root, place));
}

const depth = (path: string): number => path.split('/').length;

// Files in which people write prose. Nobody expects an image or a script to be recalled.
const DOCUMENT =
  /^\.(?:docx?|odt|rtf|pages|pdf|html?|org|tex|typ|textile|(?:media)?wiki|ipynb|[qr]md|mdown|mkd|asc|ad|mdx|re?st|adoc|asciidoc|te?xt)$/i;
const MOST_NAMED = 3;

/**
 * Lists for `doctor` the files of a folder whose format is not read. Those that could hold a memory also get one
 * warning between them, unless a file of the same name was read, as the source of an exported PDF is.
 */
export function reportOtherFormats(
  scan: Reporter,
  folder: string,
  paths: string[],
  read: MarkdownFile[],
  formats: string,
): void {
  for (const path of paths) scan.looked(path, 'skipped', `it is not ${formats}`);
  const documents = paths.filter((path) => DOCUMENT.test(extname(path)));

  const readNames = new Set(read.map(({ path }) => parse(path).name));
  const names = documents.filter((path) => !readNames.has(parse(path).name)).map((path) => relativePath(folder, path));
  if (names.length === 0) return;
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  const message = `Skipped ${names.slice(0, MOST_NAMED).join(', ')}${more} in ${folder}: only ${formats} is read there.`;
  scan.warn({ code: 'file_skipped', message, path: folder });
}
