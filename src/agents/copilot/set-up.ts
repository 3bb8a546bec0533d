import { join } from 'node:path';
import { SKILL_NAME } from '../../contract/marks.ts';
import {
  hookCommand,
  hookItems,
  hooksFile,
  plainHookCommand,
  type SetUp,
  type Target,
  WORKER_NAME,
  workerFile,
} from '../../install/set-up.ts';
import { shellWord } from '../../text/display.ts';

/** Copilot gets no rule: the narrowest that it matches allows every `node` command. */
export function setUp(target: Target): SetUp {
  const { folder, skill } = target;
  const hooks = hookItems(target, (hook) => ({
    type: 'command',
    bash: hookCommand(target, hook),
    powershell: `${plainHookCommand(target, hook)}; exit 0`,
  }));
  return {
    changes: [
      workerFile(join(folder, 'agents', `${WORKER_NAME}.agent.md`), { name: WORKER_NAME, tools: ['execute', 'read'] }),
      hooksFile(join(folder, 'hooks', `${SKILL_NAME}.json`), hooks, '{\n  "version": 1\n}\n'),
    ],
    notes: [
      `Copilot will ask before recall runs, unless started with --allow-tool 'shell(node:*)' --add-dir ${shellWord(skill)}, which allows any node command.`,
    ],
  };
}
