import type { Scan } from '../sources/source.ts';

export type Wanted = (directory: string) => boolean;

const foldPath = (path: string): string => path.normalize('NFC').toLowerCase();

/**
 * `scan.wants` for a store that names hundreds of other projects. Asking means searching each folder's ancestors
 * for a repository, so a folder that lies under none of the project's roots is turned away first, for one `lstat`.
 */
export function makeWantedTest(scan: Scan): Wanted {
  const { project, strays, allProjects } = scan;
  const roots = project.roots.map((root) => foldPath(root.endsWith('/') ? root : `${root}/`));
  const answers = new Map<string, boolean>();

  function isNear(directory: string): boolean {
    const folder = strays.folders.find(project.today(directory));
    return folder !== undefined && roots.some((root) => foldPath(`${folder.real}/`).startsWith(root));
  }

  function decide(directory: string): boolean {
    strays.note(directory);
    if (strays.collect) return strays.isStray(directory);
    return (allProjects || process.platform === 'win32' || isNear(directory)) && scan.wants(directory);
  }

  return (directory) => {
    const answer = answers.get(directory) ?? decide(directory);
    answers.set(directory, answer);
    return answer;
  };
}
