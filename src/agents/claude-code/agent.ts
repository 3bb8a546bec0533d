import type { Agent } from '../agent.ts';

export const claudeCode: Agent<'claude-code'> = {
  name: 'claude-code',
  title: 'Claude Code',
  programs: ['claude'],
  home: { usual: '~/.claude', variable: 'CLAUDE_CONFIG_DIR' },
  holds: 'memory and history',
  // Only invented files cover forks, queued prompts, titles, compaction, long slugs and `autoMemoryDirectory`.
  checkedAgainst: '2.1.358, in the host tests',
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
  install: { projectFolder: '.claude', needsOwnCopy: true, isPresumed: true },
  hooks: {
    events: { brief: 'SessionStart', nudge: 'UserPromptSubmit' },
    cues: {
      PreToolUse: 'Bash|PowerShell|Edit|MultiEdit|NotebookEdit|Write',
      // A command that fails inside a pipe counts as a success.
      PostToolUse: 'Bash|PowerShell',
      PostToolUseFailure: 'Bash|PowerShell',
    },
  },
};
