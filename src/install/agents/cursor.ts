import { join } from 'node:path';
import type { Change } from '../change.ts';
import type { Agent } from './agent.ts';
import { HOOK_PURPOSE, hookCommand } from './hooks.ts';
import { WORKER_NAME, workerFile } from './worker.ts';

/** Cursor gets no rule, as none has been seen to work, and no prompt hook, as there it cannot add text. */
export const cursor: Agent = {
  name: 'cursor',
  programs: ['cursor', 'cursor-agent'],
  store: 'history',
  userFolder: ({ home }) => join(home, '.cursor'),
  projectFolder: '.cursor',
  changes({ folder, skill, hooks }) {
    const hook: Change = {
      kind: 'json',
      path: join(folder, 'hooks.json'),
      purpose: HOOK_PURPOSE,
      seed: '{\n  "version": 1\n}\n',
      items: [{ keys: ['hooks', 'sessionStart'], item: { command: hookCommand(skill, 'brief', 'cursor') } }],
    };
    return [
      workerFile(join(folder, 'agents', `${WORKER_NAME}.md`), { name: WORKER_NAME, model: 'inherit', readonly: true }),
      ...(hooks ? [hook] : []),
    ];
  },
  notes: () => ['Cursor may ask before recall runs.'],
};
