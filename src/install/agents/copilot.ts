import { join, resolve } from 'node:path';
import type { Change } from '../change.ts';
import { SKILL_NAME } from '../skill-files.ts';
import type { Agent } from './agent.ts';
import { shellWord } from './commands.ts';
import { HOOK_PURPOSE, hookCommand, plainHookCommand } from './hooks.ts';
import { WORKER_NAME, workerFile } from './worker.ts';

/** Copilot gets no rule: the narrowest that it matches allows every `node` command. */
export const copilot: Agent = {
  name: 'copilot',
  programs: ['copilot'],
  store: 'memory and history',
  userFolder: ({ variables, home }) => resolve(variables.COPILOT_HOME || join(home, '.copilot')),
  projectFolder: '.github',
  changes({ folder, skill, hooks }) {
    const run = (name: 'brief' | 'nudge'): object => ({
      type: 'command',
      bash: hookCommand(skill, name, 'copilot'),
      powershell: plainHookCommand(skill, name, 'copilot'),
    });
    const hook: Change = {
      kind: 'json',
      path: join(folder, 'hooks', `${SKILL_NAME}.json`),
      purpose: HOOK_PURPOSE,
      seed: '{\n  "version": 1\n}\n',
      items: [
        { keys: ['hooks', 'sessionStart'], item: run('brief') },
        { keys: ['hooks', 'userPromptSubmitted'], item: run('nudge') },
      ],
    };
    return [
      workerFile(join(folder, 'agents', `${WORKER_NAME}.agent.md`), { name: WORKER_NAME, tools: ['execute', 'read'] }),
      ...(hooks ? [hook] : []),
    ];
  },
  notes: ({ skill }) => [
    `Copilot will ask before recall runs, unless started with --allow-tool 'shell(node:*)' --add-dir ${shellWord(skill)}, which allows any node command.`,
  ],
};
