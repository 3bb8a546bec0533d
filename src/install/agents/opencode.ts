import { join } from 'node:path';
import { configHome } from '../../project/environment.ts';
import type { Change } from '../change.ts';
import { SKILL_NAME } from '../skill-files.ts';
import type { Agent, Target } from './agent.ts';
import { recallCommands, ruleFolders } from './commands.ts';
import { HOOK_PURPOSE } from './hooks.ts';
import { opencodePlugin } from './opencode-plugin.ts';
import { WORKER_NAME, WORKER_PURPOSE, workerFile } from './worker.ts';

/** opencode, or a fork that keeps its agent files and plugins. */
const defineOpencodeAgent = (name: string, store: string): Agent => ({
  name,
  programs: [name],
  store,
  userFolder: (environment) => join(configHome(environment), name),
  projectFolder: `.${name}`,
  changes: (target) => [worker(target), ...(target.hooks ? [plugin(target)] : [])],
});

export const opencode: Agent = defineOpencodeAgent('opencode', 'history');
export const kilo: Agent = defineOpencodeAgent('kilo', 'memory and history');

// Later keys win, so each map opens with its denial.
const allowOnly = (patterns: string[]): Record<string, string> =>
  Object.fromEntries([['*', 'deny'], ...patterns.map((pattern) => [pattern, 'allow'])]);

// These agents find both copies of the skill, and may hand the worker either.
function worker({ folder, skill, claudeSkill }: Target): Change {
  const skills = claudeSkill ? [skill, claudeSkill] : [skill];
  const permission = {
    '*': 'deny',
    // A read is matched by its path from the project, which is not known yet.
    read: allowOnly([`*${SKILL_NAME}/references/*`]),
    external_directory: allowOnly(ruleFolders(skills).map((name) => `${name}/*`)),
    bash: allowOnly(recallCommands(skills).map((command) => `${command} *`)),
  };
  const purpose = `${WORKER_PURPOSE}, which may only run recall.mjs and read the skill's references`;
  return workerFile(join(folder, 'agents', `${WORKER_NAME}.md`), { mode: 'subagent', permission }, purpose);
}

function plugin({ folder, skill }: Target): Change {
  const path = join(folder, 'plugins', `${SKILL_NAME}.js`);
  return { kind: 'file', path, purpose: HOOK_PURPOSE, content: opencodePlugin(skill) };
}
