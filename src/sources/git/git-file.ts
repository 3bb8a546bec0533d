import { readFileSync, statSync } from 'node:fs';

/** The text of a file in the git folder. It is empty if the file is absent, or is a pipe that could block a read. */
export const readGitFile = (path: string): string =>
  statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : '';
