import type { Agent } from '../agent.ts';

export const pi: Agent<'pi'> = {
  name: 'pi',
  title: 'pi',
  programs: [],
  home: { usual: '~/.pi/agent', variable: 'PI_CODING_AGENT_DIR' },
  variables: ['PI_CODING_AGENT_SESSION_DIR'],
  otherFolders: async ({ variables: { PI_CODING_AGENT_SESSION_DIR: named } }) => (named ? [named] : []),
  holds: 'history',
  // Only invented files cover branches, forks, skills and chosen folders.
  checkedAgainst: 'A session of 1.10.0',
  tools: {
    shell: ['bash'],
    edit: ['edit', 'write'],
  },
  sessions: { markers: ['PI_CODING_AGENT'], idVariables: ['PI_SESSION_ID'], resume: 'pi --session' },
};
