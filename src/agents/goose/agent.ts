import { isAbsolute, join } from 'node:path';
import { dataHome, type Environment } from '../../project/environment.ts';
import type { Agent } from '../agent.ts';

// Goose follows the XDG folders on macOS too, and ignores a root that is relative.
function dataFolder(environment: Environment): string {
  const { GOOSE_PATH_ROOT: root, APPDATA: appData } = environment.variables;
  if (root && isAbsolute(root)) return join(root, 'data');
  if (process.platform !== 'win32') return join(dataHome(environment), 'goose');
  return join(appData || join(environment.home, 'AppData', 'Roaming'), 'Block', 'goose', 'data');
}

export const goose: Agent<'goose'> = {
  name: 'goose',
  title: 'Goose',
  // A well-known tool for database migrations is called `goose` too.
  programs: [],
  home: { usual: dataFolder },
  variables: ['GOOSE_PATH_ROOT', 'XDG_DATA_HOME'],
  holds: 'history',
  // Only invented files cover refusals, forks, automatic compactions and the earlier names of tools.
  checkedAgainst: '1.52.0, in the host tests; a database of 1.37.0',
  tools: {
    shell: ['shell', 'developer__shell'],
    edit: ['edit', 'write', 'developer__text_editor'],
    subagent: ['delegate'],
  },
  sessions: { idVariables: ['AGENT_SESSION_ID'], resume: 'goose session --resume --session-id' },
  install: { projectFolder: '.goose', takesOnlySkill: true },
};
