// Whether a command line runs the command that a rule names, as a shell would split it.
import { isRecallCommand } from '../sessions/earlier-recalls.ts';
import { splitCommands } from '../text/shell.ts';

const SHELL = /^(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)$/;
const SCRIPT_FLAG = /^(?:-[a-z]*c|-command|\/c)$/i;
/** Programs that run the command which follows their own flags. */
const WRAPPER = /^(?:sudo|doas|env|time|timeout|nohup|nice|command|exec|xargs|npx|bunx|pnpx|uvx|python[\d.]*|node)$/;
/** Package managers do the same after one of these words, as in `uv run pytest`. */
const MANAGER = /^(?:npm|pnpm|yarn|bun|uv|poetry|pipenv|bundle)$/;
const RUNS = /^(?:run|exec|dlx)$/;
const DEEPEST_SCRIPT = 3;
const MOST_WRAPPERS = 8;

const isFlag = (word = ''): boolean => /^-./.test(word);

const programName = (word = ''): string =>
  word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat)$|@[\w.]+$/, '');

export function testSplitCommands(line: string): (step: string) => boolean {
  const commands = listCommands(line, 0);
  return (step) => {
    const wanted = splitCommands(step).map(tidyCommand);
    return wanted.length > 0 && wanted.every((words) => commands.some((command) => isInstance(command, words)));
  };
}

// Each simple command, and each that it wraps. A worker's call of `recall` is none.
function listCommands(line: string, depth: number): string[][] {
  return splitCommands(line)
    .filter((words) => !isRecallCommand(words.map((word) => word.replaceAll(/[\s;&|(]/g, '_')).join(' ')))
    .flatMap(unwrap)
    .flatMap((words) => {
      const at = SHELL.test(programName(words[0])) ? words.findIndex((word) => SCRIPT_FLAG.test(word)) : -1;
      const script = at > 0 && depth < DEEPEST_SCRIPT ? words.slice(at + 1).join(' ') : '';
      return [tidyCommand(words), ...(script ? listCommands(script, depth + 1) : [])];
    });
}

// A word after a flag may be that flag's value or the wrapped program, so both are tried.
function unwrap(words: string[]): string[][] {
  const commands: string[][] = [];
  for (let at = 0; at < words.length && commands.length < MOST_WRAPPERS; at++) {
    if (at > 0 && /^(?:-|\w+=|\d+[smh]?$)/.test(words[at] ?? '')) continue;
    commands.push(words.slice(at));
    const name = programName(words[at]);
    if (MANAGER.test(name) && RUNS.test(words[at + 1] ?? '')) at++;
    else if (!WRAPPER.test(name) && !SHELL.test(name) && !isFlag(words[at - 1])) break;
  }
  return commands;
}

// `/usr/bin/git` is `git`, and `npm run test` is `npm test`.
function tidyCommand([program, ...rest]: string[]): string[] {
  const name = programName(program);
  return [name, ...(MANAGER.test(name) && rest[0] === 'run' ? rest.slice(1) : rest)];
}

// The rule's flags may stand anywhere. Its other words must come first and in order, apart from flags and their values.
function isInstance([program = '', ...given]: string[], [name = '', ...wanted]: string[]): boolean {
  if (!isSameWord(program, name) || !wanted.filter(isFlag).every((flag) => hasFlag(given, flag))) return false;
  const left = wanted.filter((word) => !isFlag(word));
  for (const [at, word] of given.entries()) {
    if (left[0] === undefined) break;
    const mayBeValue = isFlag(given[at - 1]) && !given[at - 1]?.includes('=');
    if (isSameWord(word, left[0])) left.shift();
    else if (!isFlag(word) && !mayBeValue) return false;
  }
  return left.every((word) => word === '*');
}

// People end a word with a star, as they do in permission rules.
const isSameWord = (word: string, wanted: string): boolean =>
  wanted.endsWith('*') ? word.startsWith(wanted.replace(/:?\*$/, '')) : word === wanted;

function hasFlag(given: string[], flag: string): boolean {
  if (given.some((word) => isSameWord(word, flag) || word.startsWith(`${flag}=`))) return true;
  const letters = given.filter((word) => /^-[a-z]+$/i.test(word)).join('');
  return /^-[a-z]+$/i.test(flag) && [...flag].every((letter) => letters.includes(letter));
}
