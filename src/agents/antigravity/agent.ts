import type { Agent } from '../agent.ts';

/** The editor's folders, which are laid out as the CLI's home is. */
export const EDITOR_FOLDERS = ['~/.gemini/antigravity', '~/.gemini/antigravity-ide'];

export const antigravity: Agent<'antigravity'> = {
  name: 'antigravity',
  title: 'Antigravity',
  programs: ['agy', 'antigravity'],
  home: { usual: '~/.gemini/antigravity-cli' },
  otherFolders: async () => EDITOR_FOLDERS,
  holds: 'history',
  // Only invented files cover the editor, the files that name a project, edits, plans, questions and compactions.
  checkedAgainst: 'Two transcripts of the CLI, June 2026',
  tools: {
    shell: ['run_command'],
    edit: ['write_to_file', 'replace_file_content', 'multi_replace_file_content'],
    question: ['ask_question'],
  },
  sessions: {
    idVariables: ['ANTIGRAVITY_CONVERSATION_ID'],
    resume: 'agy --conversation',
    cannotResume: /[/\\]antigravity(?:-ide)?[/\\]brain[/\\]/,
  },
  install: {
    settings: { usual: '~/.gemini/config' },
    projectFolder: '.agents',
    needsOwnCopy: true,
    takesOnlySkill: true,
  },
};
