import { join, resolve } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import type { Agent } from '../agent.ts';

export const ohMyPi: Agent<'oh-my-pi'> = {
  name: 'oh-my-pi',
  title: 'oh-my-pi',
  programs: ['omp'],
  home: {
    usual: (environment) =>
      join(resolve(environment.home, expandHome(environment.variables.PI_CONFIG_DIR || '.omp', environment)), 'agent'),
  },
  variables: ['PI_CONFIG_DIR', 'XDG_DATA_HOME', 'PI_CODING_AGENT_DIR', 'PI_CODING_AGENT_SESSION_DIR'],
  holds: 'history',
  // Only invented files cover profiles, moved folders, archives, branches, plans and questions.
  checkedAgainst: 'A session of 18.2.3',
  tools: {
    shell: ['bash'],
    edit: ['edit', 'write'],
    question: ['ask'],
  },
  sessions: { markers: ['OMPCODE'], forkOf: 'claude-code', resume: 'omp --resume', cannotResume: /\.gz$/ },
  install: { projectFolder: '.omp', takesOnlySkill: true },
};
