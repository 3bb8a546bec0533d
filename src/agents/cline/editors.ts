import { join } from 'node:path';
import type { Environment } from '../../project/environment.ts';
import { quietStat } from '../../project/paths.ts';
import { editorUserFolder, vscodeUserFolders } from '../../readers/vscode.ts';

const EXTENSIONS = ['saoudrizwan.claude-dev', 'rooveterinaryinc.roo-cline'];
const OTHER_EDITORS = ['Cursor', 'Windsurf'];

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
