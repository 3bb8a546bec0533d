import type { Agent } from '../agent.ts';

export const cline: Agent<'cline'> = {
  name: 'cline',
  title: 'Cline, Roo Code',
  programs: [],
  home: { usual: '~/.cline', variable: 'CLINE_DIR' },
  variables: ['CLINE_DATA_DIR', 'CLINE_SESSION_DATA_DIR'],
  async otherFolders(environment) {
    const { findExtensionFolders } = await import('./editors.ts');
    return findExtensionFolders(environment).concat(environment.variables.CLINE_DATA_DIR || []);
  },
  holds: 'history',
  // Only invented files cover Roo Code, the extension's folders, plans, questions, refusals, subagents, compaction and
  // migration.
  checkedAgainst: 'Files of Cline 2.18.0 and 3.0.76; none of Roo Code',
  tools: {
    shell: ['execute_command'],
    edit: [
      'editor',
      'apply_patch',
      'write_to_file',
      'replace_in_file',
      'apply_diff',
      'insert_content',
      'search_and_replace',
    ],
    question: ['ask_question'],
    subagent: ['agent'],
  },
  sessions: { markers: ['CLINE_ACTIVE', 'ROO_ACTIVE'], resume: 'cline --id', cannotResume: /(?<!\.messages\.json)$/ },
};
