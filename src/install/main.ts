import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { type Command, Option } from 'commander';
import { type FormatFlags, print, printSuccess, wantsText } from '../cli/output.ts';
import { createProgram, runProgram } from '../cli/program.ts';
import { RecallError } from '../contract/errors.ts';
import { hookReply } from '../hooks/replies.ts';
import { type Environment, environmentOf } from '../project/environment.ts';
import { openProject } from '../project/project.ts';
import { commit, type Revision, removeEmptyFolders } from './draft.ts';
import { INSTALLABLE } from './found-agents.ts';
import { askForSetUp, planHistory } from './keep-history.ts';
import { planInstall } from './plan-install.ts';
import { planUninstall } from './plan-uninstall.ts';
import {
  firstQuestion,
  installPlanText,
  reviewQuestion,
  shortPlanText,
  summarizeMemory,
  summaryText,
} from './report.ts';

const AGENT_NAMES = INSTALLABLE.map(({ name }) => name);
const CLEAN_UPS = INSTALLABLE.flatMap(({ title, retention }) =>
  retention ? `${title} from removing ${retention.noun} after ${retention.defaultDays} days` : [],
);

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
    .option('--hooks', 'remind agents of memory and of your rules (the default, unless your last install had none)')
    .option('--no-hooks', 'leave those hooks out, or take them out again')
    .option('--keep-history', `stop ${CLEAN_UPS.join(', and ')} (the default, unless you chose a period or said no)`)
    .option('--no-keep-history', 'leave those settings alone, in later installs too')
    .addOption(
      new Option('--history-only', 'keep history, and install nothing').conflicts(['project', 'hooks', 'personal']),
    )
    .option('--personal', 'let personal memories be recalled too')
    .action((_flags, command: Command) => {
      const flags = command.optsWithGlobals<Flags>();
      return (flags.historyOnly ? keepOnlyHistory : install)(flags, environment);
    });

  addConfirmationOptions(program.command('uninstall'))
    .description('take back what install added, in your home folder and in the current project')
    .option('--project', 'only in the current project')
    .action((_flags, command: Command) => uninstall(command.optsWithGlobals<Flags>(), environment));

  program.command('plugin-hook <agent>', { hidden: true }).action((agent: string) => {
    const text = askForSetUp(agent, environment);
    if (text) print(hookReply('standard', text, 'SessionStart'));
  });

  await runProgram(program, argv);
}

interface Flags extends FormatFlags {
  agent?: string[];
  project?: boolean;
  hooks?: boolean;
  keepHistory?: boolean;
  historyOnly?: boolean;
  personal?: boolean;
  yes?: boolean;
  dryRun?: boolean;
}

/** Plans, asks, writes, and shows what the installed copy finds. */
async function install(flags: Flags, environment: Environment): Promise<void> {
  const { plan, revisions } = await planInstall({
    environment,
    project: flags.project ? openProject(process.cwd(), environment).root : undefined,
    agents: flags.agent ?? [],
    hooks: flags.hooks,
    keepHistory: flags.keepHistory,
    personal: flags.personal === true,
  });
  if (!(await isAccepted(plan, installPlanText(plan, environment.home), flags))) return;
  commitWhole(revisions);
  const memory = summarizeMemory(plan.skill);
  printSuccess(
    { status: 'installed', ...plan, memory, ask: firstQuestion(memory), review: reviewQuestion(memory) },
    flags,
    () => summaryText(memory, plan.skill),
  );
}

async function keepOnlyHistory(flags: Flags, environment: Environment): Promise<void> {
  const { plan, revisions } = planHistory({ environment, agents: flags.agent ?? [], keepHistory: flags.keepHistory });
  const text = shortPlanText(plan, environment.home) || 'No setting needs to change.';
  if (!(await isAccepted(plan, text, flags))) return;
  commitWhole(revisions);
  printSuccess({ status: 'installed', ...plan }, flags, () => 'Done.');
}

/** Plans, asks, and takes back what the installer wrote. */
async function uninstall(flags: Flags, environment: Environment): Promise<void> {
  const project = openProject(process.cwd(), environment).root;
  const { plan, revisions, folders, cache } = await planUninstall({
    environment,
    project,
    projectOnly: flags.project === true,
  });
  const text = shortPlanText(plan, environment.home);
  if (revisions.length === 0) {
    printSuccess({ status: 'not_installed', ...plan }, flags, () => `There is nothing to take back.\n${text}`.trim());
    return;
  }
  if (!(await isAccepted(plan, text, flags))) return;
  commitWhole(revisions);
  if (cache) rmSync(cache, { recursive: true, force: true });
  removeEmptyFolders(folders);
  printSuccess({ status: 'uninstalled', ...plan }, flags, () => 'Uninstalled. No memory was touched.');
}

// Node runs a signal's listener only between tasks, so Ctrl-C waits until the files are written, with none half made.
function commitWhole(revisions: Revision[]): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.kill(process.pid, signal));
  commit(revisions);
}

// Shows the plan. If it is not to be carried out, that is the command's result.
async function isAccepted(plan: object, text: string, flags: Flags): Promise<boolean> {
  if (wantsText(flags) && (flags.dryRun || flags.yes)) print(`${text}\n`);
  if (!flags.dryRun && (flags.yes || (await confirm(text)))) return true;
  printSuccess({ status: flags.dryRun ? 'planned' : 'declined', ...plan }, flags, () => 'Nothing was changed.');
  return false;
}

/** Shows a plan and asks. It speaks on stderr, so that stdout holds only the result. */
function confirm(plan: string): Promise<boolean> {
  if (!process.stdin.isTTY) {
    const message =
      'There is no terminal to ask on. Nothing was changed. See the plan with --dry-run, and accept it with --yes.';
    throw new RecallError('VALIDATION_ERROR', message);
  }
  print(`${plan}\n`, 'stderr');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((settle) => {
    terminal.on('close', () => settle(false));
    terminal.question('Go ahead? [y/N] ', (answer) => {
      settle(/^y(?:es)?$/i.test(answer.trim()));
      terminal.close();
    });
  });
}
