import type { Agent } from '../agent.ts';

export const codex: Agent<'codex'> = {
  name: 'codex',
  title: 'Codex',
  programs: ['codex'],
  home: { usual: '~/.codex', variable: 'CODEX_HOME' },
  holds: 'memory and history',
  checkedAgainst: 'The real agent, in CI',
  tools: {
    shell: ['shell'],
    edit: ['apply_patch'],
    question: ['request_user_input'],
  },
  sessions: { idVariables: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID'], resume: 'codex resume' },
  install: { projectFolder: '.codex' },
  hooks: { events: { brief: 'SessionStart', nudge: 'UserPromptSubmit' } },
};
