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
  checkedAgainst: 'Real files of Cline; invented ones for Roo Code',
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
