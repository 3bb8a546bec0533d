import type { Agent } from '../agent.ts';

export const qwenCode: Agent<'qwen-code'> = {
  name: 'qwen-code',
  title: 'Qwen Code',
  programs: ['qwen'],
  home: { usual: '~/.qwen', variable: 'QWEN_HOME' },
  variables: ['QWEN_RUNTIME_DIR', 'QWEN_CODE_MEMORY_BASE_DIR'],
  holds: 'memory and history',
  // Only invented files cover rewinds, branches, plans, questions, background reports, titles and memory.
  checkedAgainst: '0.24.4, in the host tests',
  tools: {
    shell: ['run_shell_command'],
    edit: ['edit', 'replace', 'write_file'],
    plan: ['exit_plan_mode'],
    question: ['ask_user_question'],
    subagent: ['agent', 'task'],
  },
  sessions: { markers: ['QWEN_CODE'], idVariables: ['QWEN_CODE_SESSION_ID'], resume: 'qwen --resume' },
  install: { projectFolder: '.qwen' },
  hooks: {
    events: { brief: 'SessionStart', nudge: 'UserPromptSubmit' },
    // It drops what a hook adds before a tool, so an edit's rule comes after it.
    cues: {
      PreToolUse: 'run_shell_command',
      PostToolUse: '^(run_shell_command|edit|write_file)$',
      PostToolUseFailure: 'run_shell_command',
    },
  },
};
