import { join } from 'node:path';
import {
  recallCommands,
  ruleFolders,
  type SetUp,
  settingsFile,
  type Target,
  WORKER_NAME,
  workerFile,
} from '../../install/set-up.ts';

export function setUp(target: Target): SetUp {
  const { folder, project, skill } = target;
  // The rules hold this machine's paths, so in a project they go in the file that is not shared.
  const settings = join(folder, project ? 'settings.local.json' : 'settings.json');
  return {
    changes: [
      workerFile(join(folder, 'agents', `${WORKER_NAME}.md`), {
        name: WORKER_NAME,
        tools: 'Bash, PowerShell, Read',
        model: 'inherit',
      }),
      settingsFile(
        target,
        settings,
        listPermissionRules(skill),
        "permission to run recall.mjs and read the skill's references",
      ),
    ],
  };
}

// On Windows without Git Bash, PowerShell is the only shell.
const SHELL_TOOLS = process.platform === 'win32' ? ['Bash', 'PowerShell'] : ['Bash'];

const listPermissionRules = (skill: string): string[] => [
  ...SHELL_TOOLS.flatMap((tool) => recallCommands([skill]).map((command) => formatRule(tool, `${command} *`))),
  ...ruleFolders([skill]).map((folder) => formatRule('Read', `${absolutePattern(folder)}/references/**`)),
];

const formatRule = (tool: string, pattern: string): string => `${tool}(${pattern.replace(/[\\()]/g, '\\$&')})`;

// A Read rule is a gitignore pattern, in which `//` is the root and a Windows drive is a folder of it.
const absolutePattern = (folder: string): string =>
  `/${folder.replace(/^([a-z]):/i, (_all, drive: string) => `/${drive.toLowerCase()}`).replace(/[[\]]/g, '\\$&')}`;
