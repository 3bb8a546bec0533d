import type { Agent } from '../agent.ts';

export const copilot: Agent<'copilot'> = {
  name: 'copilot',
  title: 'GitHub Copilot',
  programs: ['copilot'],
  home: { usual: '~/.copilot', variable: 'COPILOT_HOME' },
  variables: ['VSCODE_APPDATA', 'VSCODE_PORTABLE'],
  otherFolders: async (environment) => (await import('../../readers/vscode.ts')).vscodeUserFolders(environment),
  holds: 'memory and history',
  // Only invented files cover the CLI's rewinds, refusals, questions and background work, and VS Code's commands,
  // questions, subagents, summaries, workspaces and memory.
  checkedAgainst: 'CLI 1.0.102, in the host tests; two chats of VS Code',
  tools: {
    shell: ['bash', 'powershell'],
    edit: ['create', 'edit', 'str_replace_editor', 'apply_patch'],
    plan: ['exit_plan_mode'],
    question: ['ask_user'],
    subagent: ['task'],
  },
  sessions: {
    markers: ['COPILOT_CLI'],
    idVariables: ['COPILOT_AGENT_SESSION_ID'],
    resume: 'copilot --resume',
    cannotResume: /[cC]hatSessions[/\\][^/\\]+$/,
  },
  install: { projectFolder: '.github' },
  hooks: {
    events: { brief: 'sessionStart', nudge: 'userPromptSubmitted' },
    cues: { preToolUse: 'bash|powershell', postToolUse: 'bash|powershell|create|edit|str_replace_editor|apply_patch' },
    hold: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
    reply: (text) => ({ additionalContext: text }),
  },
};
