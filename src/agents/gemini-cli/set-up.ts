import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { SKILL_NAME } from '../../contract/marks.ts';
import { type Change, MARK } from '../../install/change.ts';
import {
  hooksFile,
  recallCommands,
  type SetUp,
  standardHooks,
  type Target,
  WORKER_NAME,
  workerFile,
} from '../../install/set-up.ts';

export function setUp(target: Target): SetUp {
  const { folder, project } = target;
  return {
    changes: [
      workerFile(join(folder, 'agents', `${WORKER_NAME}.md`), {
        name: WORKER_NAME,
        tools: ['run_shell_command', 'read_file'],
      }),
      ...(project ? [] : [policyFile(target)]),
      hooksFile(join(folder, 'settings.json'), standardHooks(target)),
    ],
    notes: [
      project !== undefined &&
        'Gemini CLI will ask whether to use the worker, and before recall runs. Install without --project to allow it once for all.',
    ],
  };
}

function policyFile({ folder, skill }: Target): Change {
  const commandPrefix = recallCommands([skill]);
  const rules = [
    { toolName: 'activate_skill', argsPattern: `"name":"${SKILL_NAME}"` },
    ...(commandPrefix.length ? [{ toolName: 'run_shell_command', commandPrefix }] : []),
  ];
  const policy = { rule: rules.map((rule) => ({ ...rule, decision: 'allow', priority: 100 })) };
  const path = join(folder, 'policies', `${SKILL_NAME}.toml`);
  return {
    kind: 'file',
    path,
    purpose: 'permission to load the skill and run recall.mjs',
    content: `# ${MARK}\n\n${stringify(policy)}`,
  };
}
