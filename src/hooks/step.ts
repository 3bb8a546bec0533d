// The step at which a tool's hook fires, from the input of any agent.
import { stripVTControlCharacters } from 'node:util';
import { asFields, asInteger, asString, type Fields, parseFields } from '../readers/jsonl/fields.ts';
import { onlyLooks } from '../sessions/commands.ts';
import { isRecallCommand, isRecallWorker } from '../sessions/earlier-recalls.ts';
import { extractFailures } from '../sessions/failure.ts';
import { describeTool, pathsInPatch } from '../sessions/tools.ts';
import type { HookInput } from './input.ts';

export interface Failure {
  kind: 'failure';
  command: string;
  /** All that it printed, without colours. */
  output: string;
  /** False where the agent gives no exit code and no line reports a failure. The command may then have succeeded. */
  isCertain: boolean;
}

export type Step = { kind: 'command'; command: string } | { kind: 'edit'; paths: string[] } | Failure;

/** Where nothing says whether a command failed: a program that gives up says so in a few lines. */
const LONGEST_COMPLAINT = 400;

/** Whether a command has failed, as far as can be told. */
export const isLikely = ({ isCertain, output }: Failure): boolean => isCertain || output.length <= LONGEST_COMPLAINT;

/** A command that is about to run, an edit, or a command that has failed. A worker's tools are no steps. */
export function readStep({ fields, event = '' }: HookInput): Step | undefined {
  const input = fields.tool_input ?? fields.toolArgs;
  const tool = describeTool(fields.tool_name ?? fields.toolName, input);
  if (isRecallWorker({ type: fields.agent_type })) return undefined;
  if (tool?.kind === 'edit') {
    // Codex gives a patch as a command.
    return { kind: 'edit', paths: [...tool.paths, ...pathsInPatch(asString(asFields(input).command) ?? '')] };
  }
  if (tool?.kind !== 'shell') return undefined;
  const result =
    fields.error ?? fields.error_message ?? fields.tool_response ?? fields.toolResult ?? fields.tool_output;
  const hasRun = result !== undefined || /^(?:post|after)/i.test(event);
  return hasRun ? readFailure(tool.command, result, fields) : { kind: 'command', command: tool.command };
}

function readFailure(command: string, result: unknown, fields: Fields): Failure | undefined {
  if (fields.is_interrupt === true || isRecallCommand(command)) return undefined;
  const { output, hasFailed } = readResult(result, fields);
  // A pipe hides an exit code, so the lines of the output count too.
  const isLook = onlyLooks(command);
  const isCertain = extractFailures({ text: output, hasFailed: hasFailed ?? false, onlyLooks: isLook }).length > 0;
  const isPossible = hasFailed === undefined && !isLook && output.trim() !== '';
  return isCertain || isPossible ? { kind: 'failure', command, output, isCertain } : undefined;
}

// Gemini CLI and the Copilot CLI end the text with the exit code.
const EXIT_CODE = /^Exit Code: (\d+)$|completed with exit code (\d+)>/gm;

function readResult(result: unknown, fields: Fields): { output: string; hasFailed: boolean | undefined } {
  // Cursor gives its result as JSON text.
  const parts = asFields(fields.tool_output === result && typeof result === 'string' ? parseFields(result) : result);
  const texts = [parts.stdout, parts.stderr, parts.output, parts.llmContent, parts.textResultForLlm].filter(asString);
  const output = stripVTControlCharacters(texts.join('\n') || (asString(result) ?? ''));
  if (fields.error ?? fields.error_message) return { output, hasFailed: true };
  // Codex gives only the output.
  if (typeof result === 'string' && Object.keys(parts).length === 0) return { output, hasFailed: undefined };
  const [, ...printed] = [...output.matchAll(EXIT_CODE)].at(-1) ?? [];
  const code = asInteger(parts.exitCode ?? parts.exit_code) ?? Number(printed.join(''));
  return { output, hasFailed: code !== 0 || parts.resultType === 'failure' };
}
