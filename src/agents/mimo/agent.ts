import { join } from 'node:path';
import { configHome, dataHome } from '../../project/environment.ts';
import type { Agent } from '../agent.ts';
import { opencode } from '../opencode/agent.ts';

export const mimo: Agent<'mimo'> = {
  name: 'mimo',
  title: 'MiMo Code',
  programs: ['mimo'],
  home: { usual: (environment) => join(dataHome(environment), 'mimocode'), variable: 'MIMOCODE_HOME', below: 'data' },
  variables: ['XDG_DATA_HOME', 'MIMOCODE_DB'],
  holds: 'memory and history',
  // Only invented files cover the database, imports and session files.
  checkedAgainst: 'One real memory file',
  tools: opencode.tools,
  sessions: { markers: ['MIMOCODE'], forkOf: opencode.name, resume: 'mimo --session' },
  install: {
    settings: {
      usual: (environment) => join(configHome(environment), 'mimocode'),
      variable: 'MIMOCODE_HOME',
      below: 'config',
    },
    projectFolder: '.mimocode',
    takesOnlySkill: true,
  },
};
