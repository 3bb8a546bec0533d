import { homedir } from 'node:os';
import { join } from 'node:path';
import { SKILL_NAME } from '../../contract/marks.ts';
import {
  recallScriptPath,
  ruleFolders,
  type SetUp,
  settingsFile,
  type Target,
  WORKER_NAME,
  workerFile,
} from '../../install/set-up.ts';
import { relativePath } from '../../project/paths.ts';

export function setUp(target: Target): SetUp {
  const { folder, skill } = target;
  const purpose = 'permission to use the skill and its worker, and to run recall.mjs';
  return {
    changes: [
      workerFile(join(folder, 'agents', `${WORKER_NAME}.md`), {
        name: WORKER_NAME,
        tools: ['run_shell_command', 'read_file'],
      }),
      settingsFile(target, join(folder, 'settings.json'), listPermissionRules(skill), purpose),
    ],
  };
}

// Without a terminal, Qwen Code offers its shell only if a rule names the tool by its own name, and not as `Bash`.
// It takes the quotes out of a command before it compares, so one rule covers every way to quote the path.
const listPermissionRules = (skill: string): string[] => [
  `Skill(${SKILL_NAME})`,
  `Agent(${WORKER_NAME})`,
  ...ruleFolders([skill]).flatMap((folder) => [
    `run_shell_command(node ${recallScriptPath(folder)} *)`,
    `Read(${toPattern(folder)}/references/**)`,
  ]),
];

// A pattern starts at `//`, the root, or at the home or the project. No pattern can name a Windows drive.
const toPattern = (folder: string): string =>
  process.platform === 'win32' ? `~/${relativePath(homedir(), folder)}` : `/${folder}`;
