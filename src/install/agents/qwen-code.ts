import { join, resolve } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { SKILL_NAME } from '../skill-files.ts';
import type { Agent } from './agent.ts';
import { recallScriptPath, ruleFolders } from './commands.ts';
import { HOOK_PURPOSE, standardHooks } from './hooks.ts';
import { WORKER_NAME, workerFile } from './worker.ts';

export const qwenCode: Agent = {
  name: 'qwen-code',
  programs: ['qwen'],
  store: 'memory and history',
  userFolder: (environment) => resolve(expandHome(environment.variables.QWEN_HOME || '~/.qwen', environment)),
  projectFolder: '.qwen',
  changes({ folder, skill, hooks }) {
    const rules = listPermissionRules(skill).map((item) => ({ keys: ['permissions', 'allow'], item }));
    return [
      workerFile(join(folder, 'agents', `${WORKER_NAME}.md`), {
        name: WORKER_NAME,
        tools: ['run_shell_command', 'read_file'],
      }),
      {
        kind: 'json',
        path: join(folder, 'settings.json'),
        purpose: `permission to use the skill and its worker, and to run recall.mjs${hooks ? `; ${HOOK_PURPOSE}` : ''}`,
        items: hooks ? [...rules, ...standardHooks(skill)] : rules,
      },
    ];
  },
};

// Without a terminal, Qwen Code offers its shell only if a rule names the tool by its own name, and not as `Bash`.
// It takes the quotes out of a command before it compares, so one rule covers every way to quote the path.
const listPermissionRules = (skill: string): string[] => [
  `Skill(${SKILL_NAME})`,
  `Agent(${WORKER_NAME})`,
  ...ruleFolders([skill]).flatMap((folder) => [
    `run_shell_command(node ${recallScriptPath(folder)} *)`,
    `Read(/${folder}/references/**)`,
  ]),
];
