import type { Agent } from '../agent.ts';

export const claudeCode: Agent<'claude-code'> = {
  name: 'claude-code',
  title: 'Claude Code',
  programs: ['claude'],
  home: { usual: '~/.claude', variable: 'CLAUDE_CONFIG_DIR' },
  holds: 'memory and history',
  checkedAgainst: 'The real agent, in CI',
  tools: {
    shell: ['bash', 'powershell'],
    edit: ['edit', 'multiedit', 'notebookedit', 'write'],
    plan: ['exitplanmode'],
    question: ['askuserquestion'],
    subagent: ['task', 'agent'],
  },
  sessions: {
    markers: ['CLAUDECODE'],
    idVariables: ['CLAUDE_CODE_SESSION_ID'],
    resume: 'claude --resume',
    cannotResume: /[/\\]history\.jsonl$/,
  },
  retention: {
    folder: 'projects',
    noun: 'transcripts',
    file: 'settings.json',
    keys: ['cleanupPeriodDays'],
    defaultDays: 30,
  },
  install: { projectFolder: '.claude', needsOwnCopy: true },
  hooks: { events: { brief: 'SessionStart', nudge: 'UserPromptSubmit' } },
};
