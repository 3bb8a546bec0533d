import { asArray, asFields, asString, type Fields, parseFields } from '../../readers/jsonl/fields.ts';
import type { ToolResult } from '../../sessions/events.ts';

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

// In code mode the model writes a script that calls the tools. Only a paginated rollout also logs those calls.

const QUOTED_COMMAND =
  /\btools\.(?:exec|shell)_command\(\s*\{\s*"?(?:cmd|command)"?\s*:\s*("(?:[^"\\\n]|\\.)*")\s*[,}]/g;
const SCRIPT_HEADER = /^Script [^\n]*\nWall time [^\n]*\nOutput:\n/;

/** The commands that a script spells out in double quotes. One that it puts together as it runs cannot be known. */
export const commandsInScript = (script: string): string[] =>
  [...script.matchAll(QUOTED_COMMAND)].flatMap(([, quoted]) => asString(parseFields(`{"cmd":${quoted}}`)?.cmd) ?? []);

/** What a script printed, if `text` is that. Scripts print either a command's output or its whole result. */
export function scriptOutput(text: string): Pick<ToolResult, 'text' | 'exitCode'> | undefined {
  if (!SCRIPT_HEADER.test(text)) return undefined;
  const printed = text.replace(SCRIPT_HEADER, '');
  const { output, exit_code } = parseFields(printed) ?? {};
  if (typeof output !== 'string') return { text: printed };
  return { text: output, exitCode: typeof exit_code === 'number' ? exit_code : undefined };
}
