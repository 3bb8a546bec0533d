import type { Agent } from '../agent.ts';

export const kiro: Agent<'kiro'> = {
  name: 'kiro',
  title: 'Kiro',
  programs: ['kiro', 'kiro-cli'],
  home: { usual: '~/.kiro', variable: 'KIRO_HOME' },
  holds: 'history',
  // Only invented files cover the editor's format, subagents, compactions and rewinds.
  checkedAgainst: 'Four logs of CLI 2; none of the editor',
  tools: {
    shell: ['shell', 'execute_bash', 'execute_pwsh'],
    edit: ['write', 'fs_write', 'str_replace'],
  },
  sessions: { idVariables: ['KIRO_SESSION_ID'], resume: 'kiro-cli chat --resume-id', cannotResume: /messages\.jsonl$/ },
  install: { projectFolder: '.kiro', needsOwnCopy: true, takesOnlySkill: true },
};
