// Whether a rule's step is the command, the edit or the failure at hand.
import ignore from 'ignore';
import { flatten } from '../text/display.ts';

/** A test of whether a command line runs one of these steps. Few lines hold a step's words, and only those are parsed. */
export async function testCommands(line: string, steps: string[]): Promise<(step: string) => boolean> {
  const text = line.replace(/\\\n|["'\\]/g, '').toLowerCase();
  // A folder before the program, `run` after it, and flags may all be spelled otherwise.
  const wordsOf = (step: string): string[] =>
    step
      .toLowerCase()
      .split(/\s+/)
      .flatMap((word) => /^(?!run$)[a-z]+$/.exec(word) ?? []);
  const possible = steps.filter((step) => wordsOf(step).every((word) => text.includes(word)));
  if (possible.length === 0) return () => false;
  const isRun = (await import('./match-command.ts')).testSplitCommands(line);
  return (step) => possible.includes(step) && isRun(step);
}

/** Whether a rule's paths hold a file, which is named from the top of the repository. */
export function holdsPath(steps: string[], file: string): boolean {
  const path = file.normalize('NFC');
  const patterns = steps.flatMap(spellAsPatterns);
  // Next.js and others put brackets in the names of folders, which a pattern would read as a choice of letters.
  const isUnder = (start: string): boolean => `/${path}/`.startsWith(`/${start}/`.replace(/\/{2,}/g, '/'));
  const isLiterallyUnder = patterns.some((pattern) => /[[\]]/.test(pattern) && isUnder(pattern.replace(/\*+$/, '')));
  return isLiterallyUnder || ignore({ allowRelativePaths: true }).add(patterns).ignores(path);
}

// People also write `./src`, `src\db` and `*.{ts,tsx}`.
function spellAsPatterns(step: string): string[] {
  const pattern = step
    .normalize('NFC')
    .replace(/\\(?![[\]])/g, '/')
    .replace(/^(?:\.\/?|\/)$/, '*')
    .replace(/^\.\//, '/');
  const choice = /\{([^{}]*,[^{}]*)\}/.exec(pattern);
  return choice?.[1]?.split(',').map((each) => pattern.replace(choice[0], () => each.trim())) ?? [pattern];
}

/** A test of whether an output holds a rule's words, whatever their case and spacing. */
export function testOutput(output: string): (step: string) => boolean {
  const text = flatten(output).toLowerCase();
  return (step) => text.includes(flatten(step).toLowerCase());
}
