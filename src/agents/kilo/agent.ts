import { join } from 'node:path';
import { configHome, dataHome } from '../../project/environment.ts';
import type { Agent } from '../agent.ts';
import { opencode } from '../opencode/agent.ts';

export const kilo: Agent<'kilo'> = {
  name: 'kilo',
  title: 'Kilo',
  programs: ['kilo'],
  // Kilo takes line breaks out of the path.
  home: { usual: (environment) => join(dataHome(environment), 'kilo').replace(/[\r\n]/g, '') },
  variables: ['XDG_DATA_HOME', 'KILO_DB'],
  holds: 'memory and history',
  // Only invented files cover plans, questions, refusals with a reason, background subagents, undo and compaction.
  checkedAgainst: 'Files of 7.7.9',
  tools: opencode.tools,
  sessions: { markers: ['KILO'], forkOf: opencode.name, resume: 'kilo --session' },
  install: { settings: { usual: (environment) => join(configHome(environment), 'kilo') }, projectFolder: '.kilo' },
};
