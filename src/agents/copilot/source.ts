import { join } from 'node:path';
import { isPresent } from '../../readers/files.ts';
import { vscodeUserFolders } from '../../readers/vscode.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { copilot } from './agent.ts';
import { addCliSessions } from './cli-sessions.ts';
import { addVscodeChats } from './vscode-sessions.ts';

/** GitHub Copilot: the sessions of its CLI, and the chats and memory files of its extension for VS Code. */
export async function discover(scan: Scan): Promise<void> {
  const { environment } = scan;
  const home = agentHome(copilot.home, environment);
  const sessions = join(home, 'session-state');
  if (isPresent(scan, sessions)) await addCliSessions(scan, sessions);
  for (const folder of vscodeUserFolders(environment)) if (isPresent(scan, folder)) await addVscodeChats(scan, folder);
}
