import type { Agent } from '../agent.ts';

export const kimiCode: Agent<'kimi-code'> = {
  name: 'kimi-code',
  title: 'Kimi Code',
  programs: ['kimi'],
  home: { usual: '~/.kimi-code', variable: 'KIMI_CODE_HOME' },
  holds: 'history',
  // Only invented files cover questions, refusals, forks and imported sessions.
  checkedAgainst: '2.1.0, in the host tests',
  // A subagent's report is taken from a record of its own, where it has no wrapping.
  tools: {
    shell: ['bash'],
    edit: ['edit', 'write'],
    plan: ['exitplanmode'],
    question: ['askuserquestion'],
  },
  sessions: { resume: 'kimi --session' },
  install: { projectFolder: '.kimi-code', takesOnlySkill: true },
};
