import type { Agent } from '../agent.ts';

export const aider: Agent<'aider'> = {
  name: 'aider',
  title: 'Aider',
  programs: ['aider'],
  // Its history is in the project. The home only shows that Aider is used.
  home: { usual: '~/.aider' },
  variables: ['AIDER_CHAT_HISTORY_FILE'],
  holds: 'history',
  // Only invented files cover `/ask`, `/run`, reasoning, and whole-file and diff edits.
  checkedAgainst: '59 sessions of August 2024',
  perProject: true,
  tools: {},
  // Aider sets no variable, and cannot resume one session of its choice.
  sessions: {},
};
