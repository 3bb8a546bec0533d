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
  // Only invented files cover plans, questions, refusals with a reason, background subagents, and undo and compaction
  // in 1.x.
  checkedAgainst: '1.19.5 and 2.2.5, in the host tests',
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
