import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Change, MARK } from '../change.ts';
import type { Agent } from './agent.ts';
import { HOOK_PURPOSE, standardHooks } from './hooks.ts';
import { tomlPairs } from './toml.ts';
import { WORKER_DESCRIPTION, WORKER_NAME, WORKER_PROMPT, WORKER_PURPOSE } from './worker.ts';

// Codex lists a skill without its description, and starts no subagent unless it is asked to.
const LINE =
  'Before you design, implement, change, diagnose or decide something in a repository, and when asked to recall ' +
  'earlier context, use the memory-recall skill and spawn the one subagent that it asks for (unless you are that subagent).';

/** Codex gets no rule: recall works inside its sandbox, and a rule would run it outside. */
export const codex: Agent = {
  name: 'codex',
  programs: ['codex'],
  store: 'memory and history',
  userFolder: ({ variables, home }) => resolve(variables.CODEX_HOME || join(home, '.codex')),
  projectFolder: '.codex',
  changes({ folder, project, skill, hooks }) {
    const worker = { name: WORKER_NAME, description: WORKER_DESCRIPTION, developer_instructions: WORKER_PROMPT };
    const content = `# ${MARK}\n${tomlPairs(worker)}`;
    const hook: Change = {
      kind: 'json',
      path: join(folder, 'hooks.json'),
      purpose: HOOK_PURPOSE,
      items: standardHooks(skill),
    };
    return [
      { kind: 'file', path: join(folder, 'agents', `${WORKER_NAME}.toml`), purpose: WORKER_PURPOSE, content },
      {
        kind: 'line',
        path: findInstructionsFile(project ?? folder),
        purpose: 'one line on when to use the skill',
        line: LINE,
      },
      ...(hooks ? [hook] : []),
    ];
  },
  notes: ({ project, hooks }) => [
    hooks && 'Codex skips a new hook until you have reviewed and trusted it there.',
    project !== undefined && 'Codex reads .codex/ only in a project that you have trusted.',
  ],
};

// Codex reads an override file in place of AGENTS.md.
function findInstructionsFile(folder: string): string {
  const override = join(folder, 'AGENTS.override.md');
  try {
    if (statSync(override).size > 0) return override;
  } catch {
    // There is none.
  }
  return join(folder, 'AGENTS.md');
}
