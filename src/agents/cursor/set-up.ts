import { join } from 'node:path';
import {
  hookCommand,
  hookItems,
  hooksFile,
  type SetUp,
  type Target,
  WORKER_NAME,
  workerFile,
} from '../../install/set-up.ts';

/** Cursor gets no rule, as none has been seen to work. */
export function setUp(target: Target): SetUp {
  const { folder } = target;
  const hooks = hookItems(target, (hook) => ({ command: hookCommand(target, hook) }));
  return {
    changes: [
      workerFile(join(folder, 'agents', `${WORKER_NAME}.md`), { name: WORKER_NAME, model: 'inherit', readonly: true }),
      hooksFile(join(folder, 'hooks.json'), hooks, '{\n  "version": 1\n}\n'),
    ],
    notes: ['Cursor may ask before recall runs.'],
  };
}
