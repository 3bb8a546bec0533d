import type { Command as Program } from 'commander';
import { COMMANDS } from '../commands/all.ts';
import { briefCommand } from '../commands/brief.ts';
import type { Command, CommandLine } from '../commands/command.ts';
import { COLOURED, PLAIN, type Style } from '../commands/format.ts';
import type { Health } from '../contract/memory.ts';
import { COMMAND_INDEXING_MS, type RecallOptions } from '../project/environment.ts';
import { runCue } from './cue.ts';
import { hookOption, runBrief, runNudge } from './hooks.ts';
import { exitWhenWritten, type FormatFlags, print, printAnswer, progressLine, successText } from './output.ts';
import { collectCommaSeparated, collectRepeated, createProgram, runProgram, toNumber } from './program.ts';

// The small program of `cue` borrows these: see tools/build.mjs.
export { remindAfterFailure } from '../hooks/earlier-failure.ts';
export { readRules } from '../rules/read-rules.ts';

const EXAMPLES = `
Examples:
  recall search "why did we drop redis"
  recall get queue-backend --context 2
  recall sessions --since 7d
  recall show latest
  recall list --type decision
  recall explore --objective "Choose a retry policy" --query "retry backoff" --query "job queue"
  recall doctor

"recall COMMAND --help" has each command's flags. No memory is ever changed: recall writes only a disposable cache,
records of each project's folders and of what you excluded, and the file that view or export is asked for.`;

type GlobalFlags = FormatFlags & Pick<RecallOptions, 'project' | 'allProjects'>;

/** Runs one command of `recall`. */
export async function main(argv: string[]): Promise<void> {
  const program = createProgram(
    'recall',
    "Search a project's notes, decision records, and every coding agent's memory and history.",
  )
    .option('--project <dir>', 'a folder of the project (default: the working directory)')
    .option('--all-projects', "read every project's memory")
    .addHelpText('after', EXAMPLES);
  for (const command of COMMANDS) addCommand(program, command);
  program
    .command('nudge')
    .description("a prompt hook: read the host's JSON on stdin, and print a reminder if memory bears on the prompt")
    .addOption(hookOption('the form of the JSON that is printed').default('standard'))
    .action((_, line: Program) => runNudge(line.optsWithGlobals()));
  program
    .command('cue')
    .description("a hook around tools: read the host's JSON on stdin, and give the rules that name this step")
    .addOption(hookOption('the form of the JSON that is printed').default('standard'))
    .action((_, line: Program) => runCue(line.optsWithGlobals()));
  program
    .command('mcp')
    .description('serve the read-only tools over MCP on stdio')
    .action(async () => (await import('../mcp/server.ts')).serve(readOptions(program.opts())));
  await runProgram(program, argv.length ? argv : ['--help']);
}

function addCommand(program: Program, command: Command): void {
  const line = program.command(command.name).description(command.summary);
  if (command.argument) line.argument(...command.argument);
  for (const [usage, help, value] of command.flags ?? []) {
    if (value === 'number') line.option(usage, help, toNumber);
    else if (value) line.option(usage, help, value === 'list' ? collectCommaSeparated : collectRepeated);
    else line.option(usage, help);
  }
  const inOrder: CommandLine['inOrder'] = [];
  for (const option of line.options) {
    line.on(`option:${option.name()}`, (value = '') => inOrder.push([toKey(option.attributeName()), value]));
  }
  if (command.help) line.addHelpText('after', command.help);
  if (command === briefCommand) {
    line.addOption(hookOption("run as a session-start hook: read the host's JSON, and print the JSON that it needs"));
  }
  line.action(() =>
    line.opts().hook ? runBrief(line.optsWithGlobals()) : respond(command, line, readCommandLine(line, inOrder)),
  );
}

async function respond(command: Command, line: Program, typed: CommandLine): Promise<void> {
  const flags = line.optsWithGlobals<GlobalFlags>();
  const input = command.readInput ? await command.readInput(typed) : typed.flags;
  const format = (data: object, style: Style): string =>
    successText(data, flags, () => command.text(data, style, input));
  const progress = progressLine();
  const options = { ...readOptions(flags), ...command.readOptions?.(typed), onProgress: progress.update };
  const data = await command.run(input, options, (data) => `${format(data, PLAIN)}\n`).finally(progress.clear);
  const document = command.document?.(data);
  if (document === undefined) printAnswer(format(data, terminalStyle()), flags);
  else print(document.trimEnd());
  if (document && (data as Health).coverage === 'partial') print(command.text(data, PLAIN, input), 'stderr');
  exitWhenWritten();
}

const toKey = (flag: string): string => flag.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function readCommandLine(line: Program, inOrder: CommandLine['inOrder']): CommandLine {
  return {
    words: line.args,
    flags: Object.fromEntries(Object.entries(line.opts()).map(([flag, value]) => [toKey(flag), value])),
    inOrder,
    namesProject: line.optsWithGlobals().project !== undefined,
  };
}

const readOptions = ({ project, allProjects }: GlobalFlags): RecallOptions => ({
  project,
  allProjects,
  maxIndexingMs: COMMAND_INDEXING_MS,
});

/** Colour on a terminal, unless NO_COLOR is set. A pipe never gets any: a model may be reading it. */
const terminalStyle = (): Style =>
  process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb' ? COLOURED : PLAIN;
