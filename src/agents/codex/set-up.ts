import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { MARK } from '../../install/change.ts';
import {
  hooksFile,
  type SetUp,
  standardHooks,
  type Target,
  WORKER_DESCRIPTION,
  WORKER_NAME,
  WORKER_PROMPT,
  WORKER_PURPOSE,
} from '../../install/set-up.ts';
import { quietStat } from '../../project/paths.ts';

// Codex lists a skill without its description, and starts no subagent unless it is asked to.
const LINE =
  'Before you design, implement, change, diagnose or decide something in a repository, and when asked to recall ' +
  'earlier context, use the memory-recall skill and spawn the one subagent that it asks for (unless you are that subagent).';

/** Codex gets no rule: recall works inside its sandbox, and a rule would run it outside. */
export function setUp(target: Target): SetUp {
  const { folder, project, hooks } = target;
  const worker = { name: WORKER_NAME, description: WORKER_DESCRIPTION, developer_instructions: WORKER_PROMPT };
  const content = `# ${MARK}\n${stringify(worker)}`;
  return {
    changes: [
      { kind: 'file', path: join(folder, 'agents', `${WORKER_NAME}.toml`), purpose: WORKER_PURPOSE, content },
      {
        kind: 'line',
        path: findInstructionsFile(project ?? folder),
        purpose: 'one line on when to use the skill',
        line: LINE,
      },
      hooksFile(join(folder, 'hooks.json'), standardHooks(target)),
    ],
    notes: [
      hooks && 'Codex skips a new hook until you have reviewed and trusted it there.',
      project !== undefined && 'Codex reads .codex/ only in a project that you have trusted.',
    ],
  };
}

// Codex reads an override file in place of AGENTS.md.
function findInstructionsFile(folder: string): string {
  const override = join(folder, 'AGENTS.override.md');
  return quietStat(override)?.size ? override : join(folder, 'AGENTS.md');
}
