import { asArray, asString } from '../../readers/jsonl/fields.ts';
import type { Agent } from '../agent.ts';

export const cursor: Agent<'cursor'> = {
  name: 'cursor',
  title: 'Cursor',
  programs: ['cursor', 'cursor-agent'],
  home: { usual: '~/.cursor' },
  variables: ['CURSOR_CONFIG_DIR', 'XDG_CONFIG_HOME'],
  otherFolders: async (environment) => [
    (await import('../../readers/vscode.ts')).editorUserFolder('Cursor', environment),
  ],
  holds: 'history',
  // Only invented files cover commands, plans, summaries, subagents, workspaces and all that is new in Cursor 3.
  checkedAgainst: 'Two real chats',
  tools: {
    shell: ['shell', 'run_terminal_cmd', 'run_terminal_command', 'run_terminal_command_v2'],
    edit: [
      'write',
      'multiedit',
      'strreplace',
      'search_replace',
      'applypatch',
      'delete',
      'delete_file',
      'edit_file',
      'edit_file_v2',
    ],
    plan: ['createplan', 'create_plan'],
    question: ['ask_question'],
    subagent: ['task'],
  },
  sessions: {
    markers: ['CURSOR_AGENT'],
    idVariables: ['CURSOR_CONVERSATION_ID'],
    resume: 'cursor-agent --resume',
    cannotResume: /\.vscdb$/,
  },
  install: { projectFolder: '.cursor' },
  hooks: {
    // Its prompt hook cannot add text.
    events: { brief: 'sessionStart' },
    cues: { preToolUse: 'Shell', postToolUse: 'Shell|Write|StrReplace|Delete' },
    hold: (reason) => ({ permission: 'deny', user_message: reason, agent_message: reason }),
    reply: (text) => ({ additional_context: text }),
    findProject(input, variables) {
      // On Windows, Cursor writes a workspace as /c:/work/shop.
      const workspace = asString(asArray(input.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, '');
      return workspace || asString(input.cwd) || variables.CURSOR_PROJECT_DIR;
    },
  },
};
