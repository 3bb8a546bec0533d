import type { Agent } from '../agent.ts';

export const dsh: Agent<'dsh'> = {
  name: 'dsh',
  title: 'DSH',
  programs: ['dsh'],
  home: { usual: '~/.dsh', variable: 'DSH_HOME' },
  holds: 'memory and history',
  // Only invented files cover later versions, Code Mode, plans, questions, refusals and notes.
  checkedAgainst: 'Three logs of version 0',
  tools: {
    shell: ['bash', 'pwsh'],
    edit: ['edit', 'write', 'str_replace_editor'],
    plan: ['exit_plan_mode'],
    question: ['ask_user_question'],
    subagent: ['subagent', 'subagent_fork'],
  },
  sessions: { idVariables: ['DSH_SESSION_ID'] },
  install: { projectFolder: '.dsh', takesOnlySkill: true },
};
