import { join, resolve } from 'node:path';
import type { Environment } from '../../project/environment.ts';
import { quietStat } from '../../project/paths.ts';
import { isPresent } from '../../readers/files.ts';
import { editorUserFolder, vscodeUserFolders } from '../../readers/vscode.ts';
import type { Scan, Source } from '../../sources/source.ts';

const EXTENSIONS = ['saoudrizwan.claude-dev', 'rooveterinaryinc.roo-cline'];
const OTHER_EDITORS = ['Cursor', 'Windsurf'];

/** Cline's sessions, and the tasks of its earlier versions and of Roo Code. */
export const cline: Source = {
  name: 'cline',
  async discover(scan: Scan): Promise<void> {
    const { variables, home } = scan.environment;
    const data = resolve(variables.CLINE_DATA_DIR || join(variables.CLINE_DIR || join(home, '.cline'), 'data'));
    const moved = variables.CLINE_SESSION_DATA_DIR;
    const hasData = isPresent(scan, data);
    if (moved || hasData)
      (await import('./find-sessions.ts')).addSessions(scan, resolve(moved || join(data, 'sessions')));
    for (const base of [...(hasData ? [data] : []), ...findExtensionFolders(scan.environment)]) {
      (await import('./find-tasks.ts')).addTasks(scan, base);
    }
  },
};

/** The folders of the editor extensions that are there. Roo Code's command line keeps its tasks in a stand-in for one. */
export function findExtensionFolders(environment: Environment): string[] {
  const editors = [
    ...vscodeUserFolders(environment),
    ...OTHER_EDITORS.map((name) => editorUserFolder(name, environment)),
  ];
  return editors
    .filter(quietStat)
    .flatMap((user) => EXTENSIONS.map((name) => join(user, 'globalStorage', name)))
    .concat(join(environment.home, '.vscode-mock', 'global-storage'))
    .filter(quietStat);
}
