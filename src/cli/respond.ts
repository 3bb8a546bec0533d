import type { Command } from 'commander';
import type { RecallOptions } from '../project/options.ts';
import { type FormatFlags, printSuccess } from './output.ts';
import { progressLine } from './progress.ts';
import { exitIfWritten } from './streams.ts';
import { type Style, terminalStyle } from './text/style.ts';

export type GlobalFlags = FormatFlags & Pick<RecallOptions, 'project' | 'allProjects'>;

/** Runs an operation with the options that all commands share, and prints its data as JSON or text. */
export async function respond<T>(
  command: Command,
  operation: (options: RecallOptions) => Promise<T>,
  asText: (data: T, style: Style) => string,
): Promise<void> {
  const flags = command.optsWithGlobals<GlobalFlags>();
  const progress = progressLine();
  const options = { project: flags.project, allProjects: flags.allProjects, onProgress: progress.update };
  const data = await operation(options).finally(progress.clear);
  printSuccess(data, flags, () => asText(data, terminalStyle()));
  exitIfWritten();
}
