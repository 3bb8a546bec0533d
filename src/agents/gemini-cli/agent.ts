import type { Agent } from '../agent.ts';

export const geminiCli: Agent<'gemini-cli'> = {
  name: 'gemini-cli',
  title: 'Gemini CLI',
  programs: ['gemini'],
  home: { usual: '~/.gemini', variable: 'GEMINI_CLI_HOME', below: '.gemini' },
  holds: 'memory and history',
  // Only invented files cover rewinds, snapshots, plans, questions, commands run with `!`, folders named by a hash, and
  // memory.
  checkedAgainst: '0.72.0, in the host tests',
  tools: {
    shell: ['run_shell_command'],
    edit: ['replace', 'write_file'],
    plan: ['exit_plan_mode'],
    question: ['ask_user'],
    subagent: ['invoke_agent'],
  },
  sessions: { markers: ['GEMINI_CLI'], idVariables: ['GEMINI_SESSION_ID'], resume: 'gemini --resume' },
  retention: {
    folder: 'tmp',
    noun: 'chats',
    file: 'settings.json',
    keys: ['general', 'sessionRetention', 'maxAge'],
    defaultDays: 30,
    unit: 'd',
    switchKeys: ['general', 'sessionRetention', 'enabled'],
  },
  install: { projectFolder: '.gemini' },
  hooks: {
    events: { brief: 'SessionStart', nudge: 'BeforeAgent' },
    // It drops what a hook adds before a tool, so an edit's rule comes after it.
    cues: { BeforeTool: 'run_shell_command', AfterTool: '^(run_shell_command|replace|write_file)$' },
    hold: (reason) => ({ decision: 'deny', reason }),
  },
};
