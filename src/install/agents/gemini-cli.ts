import { join } from 'node:path';
import { type Change, MARK } from '../change.ts';
import { SKILL_NAME } from '../skill-files.ts';
import type { Agent, Target } from './agent.ts';
import { recallCommands } from './commands.ts';
import { HOOK_PURPOSE, standardHooks } from './hooks.ts';
import { tomlPairs } from './toml.ts';
import { WORKER_NAME, workerFile } from './worker.ts';

export const geminiCli: Agent = {
  name: 'gemini-cli',
  programs: ['gemini'],
  store: 'memory and history',
  userFolder: ({ home }) => join(home, '.gemini'),
  projectFolder: '.gemini',
  changes(target) {
    const { folder, project, skill, hooks } = target;
    const hook: Change = {
      kind: 'json',
      path: join(folder, 'settings.json'),
      purpose: HOOK_PURPOSE,
      items: standardHooks(skill, 'BeforeAgent'),
    };
    return [
      workerFile(join(folder, 'agents', `${WORKER_NAME}.md`), {
        name: WORKER_NAME,
        tools: ['run_shell_command', 'read_file'],
      }),
      ...(project ? [] : [policyFile(target)]),
      ...(hooks ? [hook] : []),
    ];
  },
  notes: ({ project }) => [
    project !== undefined &&
      'Gemini CLI will ask whether to use the worker, and before recall runs. Install without --project to allow it once for all.',
  ],
};

function policyFile({ folder, skill }: Target): Change {
  const commandPrefix = recallCommands([skill]);
  const rules: Record<string, string | string[]>[] = [
    { toolName: 'activate_skill', argsPattern: `"name":"${SKILL_NAME}"` },
    ...(commandPrefix.length ? [{ toolName: 'run_shell_command', commandPrefix }] : []),
  ];
  const tables = rules.map((rule) => `\n[[rule]]\n${tomlPairs({ ...rule, decision: 'allow', priority: 100 })}`);
  const path = join(folder, 'policies', `${SKILL_NAME}.toml`);
  return {
    kind: 'file',
    path,
    purpose: 'permission to load the skill and run recall.mjs',
    content: `# ${MARK}\n${tables.join('')}`,
  };
}
