import type { Agent } from '../agent.ts';

export const codex: Agent<'codex'> = {
  name: 'codex',
  title: 'Codex',
  programs: ['codex'],
  home: { usual: '~/.codex', variable: 'CODEX_HOME' },
  holds: 'memory and history',
  // Only invented files cover the oldest rollouts, forks, rollbacks, plans, questions, reviews, code mode and learned
  // skills.
  checkedAgainst: '0.177.3, in the host tests',
  tools: {
    shell: ['shell'],
    edit: ['apply_patch'],
    question: ['request_user_input'],
  },
  sessions: { idVariables: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID'], resume: 'codex resume' },
  install: { projectFolder: '.codex' },
  hooks: {
    events: { brief: 'SessionStart', nudge: 'UserPromptSubmit' },
    cues: { PreToolUse: 'Bash|apply_patch', PostToolUse: 'Bash' },
  },
};
