import { join } from 'node:path';
import { configHome } from '../../project/environment.ts';
import { type Change, MARK } from '../change.ts';
import { SKILL_NAME } from '../skill-files.ts';
import type { Agent, Target } from './agent.ts';
import { HOOK_PURPOSE, recallCommands, ruleFolders, scriptIn } from './commands.ts';
import { WORKER_NAME, WORKER_PURPOSE, workerFile } from './worker.ts';

/** opencode, or a fork that keeps its agent files and plugins. */
const family = (name: string, store: string): Agent => ({
  name,
  programs: [name],
  store,
  userFolder: (environment) => join(configHome(environment), name),
  projectFolder: `.${name}`,
  changes: (target) => [worker(target), ...(target.hooks ? [plugin(target)] : [])],
});

export const opencode: Agent = family('opencode', 'history');
export const kilo: Agent = family('kilo', 'memory and history');

// Later keys win, so each map opens with its denial.
const only = (patterns: string[]): Record<string, string> =>
  Object.fromEntries([['*', 'deny'], ...patterns.map((pattern) => [pattern, 'allow'])]);

// These agents find both copies of the skill, and may hand the worker either.
function worker({ folder, skill, claudeSkill }: Target): Change {
  const skills = claudeSkill ? [skill, claudeSkill] : [skill];
  const permission = {
    '*': 'deny',
    // A read is matched by its path from the project, which is not known yet.
    read: only([`*${SKILL_NAME}/references/*`]),
    external_directory: only(ruleFolders(skills).map((name) => `${name}/*`)),
    bash: only(recallCommands(skills).map((command) => `${command} *`)),
  };
  const purpose = `${WORKER_PURPOSE}, which may only run recall.mjs and read the skill's references`;
  return workerFile(join(folder, 'agents', `${WORKER_NAME}.md`), { mode: 'subagent', permission }, purpose);
}

// The brief is made once a session, so that the system prompt stays the same and can be cached.
function plugin({ folder, skill }: Target): Change {
  const content = `// ${MARK}
import { execFile } from 'node:child_process';

const COMMAND = [${JSON.stringify(scriptIn(skill))}, 'brief', '--text'];

export const MemoryRecallBrief = async ({ directory }) => {
  const briefs = new Map();
  const brief = () =>
    new Promise((done) => {
      execFile('node', COMMAND, { cwd: directory, timeout: 30000 }, (error, text) => done(error ? '' : text.trim()));
    });
  return {
    'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
      if (!briefs.has(sessionID)) briefs.set(sessionID, brief());
      const text = await briefs.get(sessionID);
      if (text) system.push(text);
    },
  };
};
`;
  return { kind: 'file', path: join(folder, 'plugins', `${SKILL_NAME}.js`), purpose: HOOK_PURPOSE, content };
}
