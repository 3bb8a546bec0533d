import { join, resolve } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { isPresent } from '../../readers/files.ts';
import { vscodeUserFolders } from '../../readers/vscode.ts';
import type { Scan, Source } from '../../sources/source.ts';
import { addCliSessions } from './cli-sessions.ts';
import { addVscodeChats } from './vscode-sessions.ts';

/** GitHub Copilot: the sessions of its CLI, and the chats and memory files of its extension for VS Code. */
export const copilot: Source = {
  name: 'copilot',
  async discover(scan: Scan): Promise<void> {
    const { environment } = scan;
    const home = resolve(expandHome(environment.variables.COPILOT_HOME || '~/.copilot', environment));
    const sessions = join(home, 'session-state');
    if (isPresent(scan, sessions)) await addCliSessions(scan, sessions);
    for (const folder of vscodeUserFolders(environment))
      if (isPresent(scan, folder)) await addVscodeChats(scan, folder);
  },
};
