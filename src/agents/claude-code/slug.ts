const LONGEST_SLUG = 200;

/** The name of a working directory's folder, without the hash that ends a long one. */
export const toFolderName = (directory: string): string =>
  directory
    .normalize('NFC')
    .replace(/[^A-Za-z0-9]/g, '-')
    .slice(0, LONGEST_SLUG);

// Claude Code gives a character outside the basic plane two dashes, and its Python SDK gives it one.
const listFolderSpellings = (directory: string): string[] =>
  [directory, directory.replace(/[\u{10000}-\u{10ffff}]/gu, '-')].map((path) =>
    normalizeDriveLetter(toFolderName(path)),
  );

// A drive letter comes in either case.
const normalizeDriveLetter = (name: string): string => (process.platform === 'win32' ? name.toLowerCase() : name);

/** Whether a folder has the name that this working directory gives. Several directories can give one name. */
export function isNamedFor(folder: string, directory: string): boolean {
  const name = normalizeDriveLetter(folder);
  return listFolderSpellings(directory).some(
    (slug) => name === slug || (slug.length === LONGEST_SLUG && name.startsWith(`${slug}-`)),
  );
}

/** A test for the folders that may be named for one of these directories or something under it. */
export function makeFolderNameTest(directories: string[]): (folder: string) => boolean {
  const slugs = directories.flatMap(listFolderSpellings);
  return (folder) => slugs.some((slug) => normalizeDriveLetter(folder).startsWith(slug));
}

/** The whole folder name as the SDK makes it. Other builds end a long name with another hash. */
export function guessFullFolderName(directory: string): string {
  const path = directory.normalize('NFC');
  if (path.length <= LONGEST_SLUG) return toFolderName(path);
  let hash = 0;
  for (let at = 0; at < path.length; at++) hash = (Math.imul(hash, 31) + path.charCodeAt(at)) | 0;
  return `${toFolderName(path)}-${Math.abs(hash).toString(36)}`;
}
