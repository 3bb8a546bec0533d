import { join } from 'node:path';
import { configHome, dataHome } from '../../project/environment.ts';
import type { Agent } from '../agent.ts';

export const opencode: Agent<'opencode'> = {
  name: 'opencode',
  title: 'opencode',
  programs: ['opencode'],
  home: { usual: (environment) => join(dataHome(environment), 'opencode') },
  variables: ['XDG_DATA_HOME', 'OPENCODE_DB'],
  holds: 'history',
  checkedAgainst: 'The real agent, in CI',
  tools: {
    shell: ['bash', 'shell'],
    edit: ['edit', 'multiedit', 'write', 'patch', 'apply_patch'],
    plan: ['plan_exit'],
    question: ['question'],
    subagent: ['task', 'subagent'],
  },
  sessions: { markers: ['OPENCODE'], idVariables: ['OPENCODE_SESSION_ID'], resume: 'opencode --session' },
  install: {
    settings: { usual: (environment) => join(configHome(environment), 'opencode') },
    projectFolder: '.opencode',
  },
};
