import { type Command, Option } from 'commander';
import { createProgram, runProgram } from '../cli/program.ts';
import { environmentOf } from '../project/environment.ts';
import { AGENTS } from './agents/all.ts';
import { type Flags, install, uninstall } from './commands.ts';

const AGENT_NAMES = AGENTS.map(({ name }) => name);

const EXAMPLES = `
Examples:
  memory-recall install                       for every agent found; run it again to upgrade
  memory-recall install --agent codex --no-hooks --dry-run
  memory-recall uninstall --yes`;

const addConfirmationOptions = (command: Command): Command =>
  command.option('-y, --yes', 'do not ask').option('--dry-run', 'show the plan and change nothing');

/** The `memory-recall` program. */
export async function main(argv: string[]): Promise<void> {
  const environment = environmentOf(process.env);
  const program = createProgram('memory-recall', 'Installs the memory-recall skill into coding agents.');
  program.addHelpText('after', EXAMPLES);

  addConfirmationOptions(program.command('install'))
    .description('install the skill, or upgrade it')
    .addOption(new Option('--agent <name...>', 'set up this agent, not all that are found').choices(AGENT_NAMES))
    .option('--project', 'install into the current project, not your home folder')
    .option(
      '--hooks',
      'remind agents of memory at session start and on prompts (the default, unless your last install had none)',
    )
    .option('--no-hooks', 'leave those hooks out, or take them out again')
    .option('--keep-history', 'stop Claude Code from removing transcripts after 30 days')
    .option('--personal', 'let personal memories be recalled too')
    .action((_flags, command: Command) => install(command.optsWithGlobals<Flags>(), environment));

  addConfirmationOptions(program.command('uninstall'))
    .description('take back what install added, in your home folder and in the current project')
    .option('--project', 'only in the current project')
    .action((_flags, command: Command) => uninstall(command.optsWithGlobals<Flags>(), environment));

  await runProgram(program, argv);
}
