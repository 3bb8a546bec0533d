// In code mode the model writes a script that calls the tools. Only a paginated rollout also logs those calls.
import { asString, parseFields } from '../../readers/jsonl/fields.ts';
import type { ToolResult } from '../../sessions/events.ts';

const QUOTED_COMMAND =
  /\btools\.(?:exec|shell)_command\(\s*\{\s*"?(?:cmd|command)"?\s*:\s*("(?:[^"\\\n]|\\.)*")\s*[,}]/g;
const HEADER = /^Script [^\n]*\nWall time [^\n]*\nOutput:\n/;

/** The commands that a script spells out in double quotes. One that it puts together as it runs cannot be known. */
export const commandsInScript = (script: string): string[] =>
  [...script.matchAll(QUOTED_COMMAND)].flatMap(([, quoted]) => asString(parseFields(`{"cmd":${quoted}}`)?.cmd) ?? []);

/** What a script printed, if `text` is that. Scripts print either a command's output or its whole result. */
export function scriptOutput(text: string): Pick<ToolResult, 'text' | 'exitCode'> | undefined {
  if (!HEADER.test(text)) return undefined;
  const printed = text.replace(HEADER, '');
  const { output, exit_code } = parseFields(printed) ?? {};
  if (typeof output !== 'string') return { text: printed };
  return { text: output, exitCode: typeof exit_code === 'number' ? exit_code : undefined };
}
