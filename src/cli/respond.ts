import type { Command } from 'commander';
import { COMMAND_INDEXING_MS, type RecallOptions } from '../project/environment.ts';
import { COLOURED, PLAIN, type Style } from '../render/style.ts';
import { type FormatFlags, printSuccess } from './output.ts';
import { progressLine } from './progress.ts';
import { exitIfWritten, isTerminal } from './streams.ts';

export type GlobalFlags = FormatFlags & Pick<RecallOptions, 'project' | 'allProjects'>;

/** Runs an operation with the options that all commands share, and prints its data as JSON or text. */
export async function respond<T>(
  command: Command,
  operation: (options: RecallOptions) => Promise<T>,
  asText: (data: T, style: Style) => string,
): Promise<void> {
  const flags = command.optsWithGlobals<GlobalFlags>();
  const progress = progressLine();
  const options = {
    project: flags.project,
    allProjects: flags.allProjects,
    maxIndexingMs: COMMAND_INDEXING_MS,
    onProgress: progress.update,
  };
  const data = await operation(options).finally(progress.clear);
  printSuccess(data, flags, () => asText(data, terminalStyle()));
  exitIfWritten();
}

/** Colour on a terminal, unless NO_COLOR is set. A pipe never gets any: a model may be reading it. */
const terminalStyle = (): Style =>
  isTerminal('stdout') && !process.env.NO_COLOR && process.env.TERM !== 'dumb' ? COLOURED : PLAIN;
