import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { invalid, type RecallError } from '../contract/errors.ts';
import { VERSION } from '../contract/version.ts';
import { explainCommands } from '../project/own-commands.ts';
import { findFormatFlags, print, printFailure } from './output.ts';

/** A command with what all three programs share: `--version`, `--json`, `--text`, and errors that are thrown. */
export const createProgram = (name: string, description: string): Command =>
  new Command(name)
    .description(description)
    .version(VERSION)
    .addOption(new Option('--json', 'print JSON (the default in a pipe)').conflicts('text'))
    .option('--text', 'print readable text (the default on a terminal)')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => print(text.trimEnd()), writeErr: () => {} })
    .addHelpText('afterAll', () => explainCommands(`${name} --help`))
    .exitOverride();

/** Runs a program, and turns whatever goes wrong into one error on stderr and exit code 1. */
export async function runProgram(program: Command, argv: string[]): Promise<void> {
  try {
    await program.parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    printFailure(error instanceof CommanderError ? usageError(program, error) : error, findFormatFlags(argv));
  }
}

function usageError(program: Command, { code, message }: CommanderError): RecallError {
  const cause = code === 'commander.help' ? 'a command is missing' : message.replace(/^error: |\.$/g, '');
  const dashes = code === 'commander.unknownOption' ? ' Put -- before text that starts with a hyphen.' : '';
  return invalid(`${cause.replace('\n', ' ')}.${dashes} See ${program.name()} --help.`);
}

/** A flag's value as a number. Its range is checked with the rest of the request. */
export function toNumber(value: string): number {
  if (!/^-?\d+(?:\.\d+)?$/.test(value.trim())) throw new InvalidArgumentError('It must be a number');
  return Number(value);
}

/** Gathers a flag that is given many times. */
export const collectRepeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** The same, where commas separate values too. */
export const collectCommaSeparated = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(','),
];
