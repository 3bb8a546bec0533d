import { join, resolve } from 'node:path';
import type { Agent } from './agent.ts';
import { recallCommands, ruleFolders } from './commands.ts';
import { HOOK_PURPOSE, standardHooks } from './hooks.ts';
import { WORKER_NAME, workerFile } from './worker.ts';

export const claudeCode: Agent = {
  name: 'claude-code',
  programs: ['claude'],
  store: 'memory and history',
  userFolder: ({ variables, home }) => resolve(variables.CLAUDE_CONFIG_DIR || join(home, '.claude')),
  projectFolder: '.claude',
  changes({ folder, project, skill: shared, claudeSkill: skill = shared, hooks }) {
    const rules = listPermissionRules(skill).map((item) => ({ keys: ['permissions', 'allow'], item }));
    return [
      workerFile(join(folder, 'agents', `${WORKER_NAME}.md`), {
        name: WORKER_NAME,
        tools: 'Bash, Read',
        model: 'inherit',
      }),
      {
        kind: 'json',
        // The rules hold this machine's paths, so in a project they go in the file that is not shared.
        path: join(folder, project ? 'settings.local.json' : 'settings.json'),
        purpose: `permission to run recall.mjs and read the skill's references${hooks ? `; ${HOOK_PURPOSE}` : ''}`,
        items: hooks ? [...rules, ...standardHooks(skill)] : rules,
      },
    ];
  },
};

const listPermissionRules = (skill: string): string[] => [
  ...recallCommands([skill]).map((command) => formatRule('Bash', `${command} *`)),
  ...ruleFolders([skill]).map((folder) => formatRule('Read', `${absolutePattern(folder)}/references/**`)),
];

const formatRule = (tool: string, pattern: string): string => `${tool}(${pattern.replace(/[\\()]/g, '\\$&')})`;

// A Read rule is a gitignore pattern, in which `//` is the root and a Windows drive is a folder of it.
const absolutePattern = (folder: string): string =>
  `/${folder.replace(/^([a-z]):/i, (_all, drive: string) => `/${drive.toLowerCase()}`).replace(/[[\]]/g, '\\$&')}`;
