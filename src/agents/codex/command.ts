import { asArray, asFields, asString, type Fields, parseFields } from '../../readers/jsonl/fields.ts';

const SHELL_TOOLS = new Set<unknown>(['shell', 'shell_command', 'exec_command', 'container.exec', 'local_shell']);
const SHELL = /(?:^|[/\\])(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i;
const SCRIPT_FLAG = /^(?:-l?c|-command|\/c)$/i;

/** Codex has no tool that loads a skill, so every recall opens with a command that reads it. */
export const LOADS_SKILL = /^(?:cat|sed|head|Get-Content) [^;&|\n]{0,1000}[/\\]memory-recall[/\\]SKILL\.md["']?$/;

/** The shell command that an item of either stream ran, if it ran one. It may be a patch, which is an edit. */
export const extractCommand = (item: Fields): string | undefined => asString(commandLine(extractCommandWords(item)));

/** The folder in which an item's command ran, if it names one. */
export const extractWorkdir = (item: Fields): string | undefined =>
  asString(item.cwd ?? asFields(item.action).working_directory ?? parseFields(asString(item.arguments) ?? '')?.workdir);

function extractCommandWords(item: Fields): unknown {
  if (item.type === 'CommandExecution') return item.command;
  if (item.type === 'local_shell_call') return asFields(item.action).command;
  if (item.type !== 'function_call' || !SHELL_TOOLS.has(item.name)) return undefined;
  const call = parseFields(asString(item.arguments) ?? '');
  return call?.cmd ?? call?.command;
}

// `bash -lc SCRIPT` is how Codex runs things; the script is what the agent wrote.
function commandLine(command: unknown): string {
  if (typeof command === 'string') return command;
  const words = asArray(command).filter((word) => typeof word === 'string');
  const isWrapped = SHELL.test(words[0] ?? '') && SCRIPT_FLAG.test(words.at(-2) ?? '');
  return (isWrapped ? words.slice(-1) : words).join(' ');
}
