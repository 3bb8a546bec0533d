// Messages name the programs briefly, as in "recall doctor", but most ways of installing put none of them on the PATH.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { shellWord, withForwardSlashes } from '../text/display.ts';

const SCRIPTS = { recall: 'recall.mjs', remember: 'remember.mjs', 'memory-recall': 'install.mjs' };
type ProgramName = keyof typeof SCRIPTS;

/** The top folder of the copy that is running. */
export const packageRoot = (): string => fileURLToPath(new URL('../..', import.meta.url));

/** The command that starts a program of one copy, whatever the PATH holds. */
export const commandOf = (program: ProgramName, copy = packageRoot()): string =>
  `node ${shellWord(withForwardSlashes(join(copy, 'scripts', SCRIPTS[program])))}`;

/** For text that a person reads: a line for each program that it tells them to run, which says how. */
export function explainCommands(text: string): string {
  // Whoever started this by its name has the names on the PATH, unless npx has lent them.
  if (!/\.mjs$|[/\\]_npx[/\\]/.test(process.argv[1] ?? '')) return '';
  return (Object.keys(SCRIPTS) as ProgramName[])
    .filter((name) => new RegExp(`(?<![\\w-])${name} (?:--|\\[|${SUBCOMMAND})`).test(text))
    .map((name) => `\nRun "${name}" as: ${commandOf(name)}`)
    .join('');
}

const SUBCOMMAND = '(?:doctor|get|habits|index|install|list|search|sessions|stats|tags)\\b';
