// All that a rollout says beside its messages and commands: edits, output, plans, answers and subagents' reports.
import { elementText } from '../../readers/jsonl/elements.ts';
import {
  asArray,
  asFields,
  asInteger,
  asString,
  extractProse,
  type Fields,
  parseFields,
} from '../../readers/jsonl/fields.ts';
import type { SessionEvent, Tool, ToolResult } from '../../sessions/events.ts';
import { describeTool, pathsInPatch } from '../../sessions/tools.ts';
import { commandsInScript, extractCommand, LOADS_SKILL, scriptOutput } from './command.ts';

/** Makes an id from what names an event in every copy of its turn. */
type EventId = (...key: string[]) => string;

const HEADER = /^(?:Command|Chunk ID|Exit code|Wall time): /;
const EXIT_CODE = /^(?:Exit code: |Process exited with code )(-?\d+)/m;
const STILL_RUNNING = /^Process running with session ID (\d+)/m;
const REFUSAL = /^(?:(?:exec command |patch )?rejected by user|aborted by user|\w+ failed\b.{0,300}rejected by user)/;

/** The events of a `response_item`, an `event_msg`, or the item that one completes. */
export function toolEvents(item: Fields, id: EventId): SessionEvent[] {
  const call = asString(item.call_id ?? item.id);
  const called = (tool: Tool | undefined): SessionEvent[] =>
    tool ? [{ type: 'call', id: id(call ?? '', tool.kind), call, tool }] : [];
  const stated = (type: 'plan' | 'finding', text: unknown): SessionEvent[] =>
    typeof text === 'string' ? [{ type, id: id(type, text.trim()), text }] : [];

  switch (item.type) {
    case 'item_completed':
      return toolEvents(asFields(item.item), id);
    case 'function_call':
    case 'custom_tool_call':
    case 'local_shell_call':
      return called(describeCall(item));
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const text = extractProse(item.output);
      const output = parseFields(text) ?? {};
      const reports = Object.values(asFields(output.status)).flatMap((status) =>
        stated('finding', asFields(status).completed),
      );
      return [{ type: 'result', call, ...(scriptOutput(text) ?? parseResult(text, output)) }, ...reports];
    }
    case 'exec_command_end':
    case 'CommandExecution': {
      const text =
        asString(item.aggregated_output) ??
        [item.stdout, item.stderr].flatMap((each) => asString(each) ?? []).join('\n');
      const outcome = item.status === 'declined' ? 'refused' : undefined;
      return [{ type: 'result', call, text, exitCode: asInteger(item.exit_code), outcome }];
    }
    case 'patch_apply_end':
    case 'FileChange':
      return item.success === false || (item.status ?? 'completed') !== 'completed'
        ? [{ type: 'result', call, text: '', outcome: 'failed' }]
        : called({ kind: 'edit', paths: changedPaths(asFields(item.changes)) });
    case 'Plan':
      return stated('plan', item.text);
    case 'message':
    case 'agent_message':
      return item.role === 'assistant' ? [] : stated('finding', reportIn(extractProse(item.content).trim()));
    // Mail between agents is also logged as a record of its own, whose payload has no type.
    case undefined:
      return item.author ? stated('finding', reportIn(extractProse(item.content))) : [];
    default:
      return [];
  }
}

/** The commands of a code-mode script. Its output counts as a command's only if it ran just one. */
export function scriptEvents(item: Fields, id: EventId): SessionEvent[] {
  if (item.type !== 'custom_tool_call' || item.name !== 'exec') return [];
  const script = asString(item.call_id) ?? '';
  const commands = commandsInScript(asString(item.input) ?? '');
  return commands.flatMap((command, at) => {
    const call = commands.length === 1 ? script : `${script}:${at}`;
    return LOADS_SKILL.test(command)
      ? []
      : { type: 'call', id: id(call, command), call, tool: { kind: 'shell', command } };
  });
}

const changedPaths = (changes: Fields): string[] =>
  Object.entries(changes).flatMap(([path, change]) => [path].concat(asString(asFields(change).move_path) ?? []));

function describeCall(item: Fields): Tool | undefined {
  const command = extractCommand(item);
  if (command) return command.startsWith('apply_patch') ? { kind: 'edit', paths: pathsInPatch(command) } : undefined;
  if (item.name !== 'write_stdin') return describeTool(item.name, item.arguments ?? item.input);
  return { kind: 'poll', process: String(asInteger(parseFields(asString(item.arguments) ?? '')?.session_id)) };
}

// The output is JSON in early versions and for questions, and else follows a few lines about the process.
function parseResult(text: string, { output, metadata, answers }: Fields): Omit<ToolResult, 'type' | 'call'> {
  if (answers) {
    const choices = Object.entries(asFields(answers));
    return { text: '', choices: choices.map(([id, choice]) => [id, asArray(asFields(choice).answers)]) };
  }
  if (typeof output === 'string') return withExitCode(output, asInteger(asFields(metadata).exit_code));
  if (REFUSAL.test(text)) return { text: '', outcome: 'refused' };
  const gap = HEADER.test(text) ? text.indexOf('\nOutput:\n') : -1;
  if (gap < 0) return { text, outcome: /^\w+ (?:verification )?failed\b/.test(text) ? 'failed' : undefined };
  const header = text.slice(0, gap);
  const code = EXIT_CODE.exec(header)?.[1];
  const result = withExitCode(text.slice(gap + '\nOutput:\n'.length), code ? Number(code) : undefined);
  return { ...result, process: STILL_RUNNING.exec(header)?.[1] };
}

const withExitCode = (text: string, exitCode: number | undefined): Omit<ToolResult, 'type' | 'call'> => ({
  text,
  exitCode,
  outcome: exitCode ? 'failed' : undefined,
});

// A report reaches the main thread as a notice, as mail between agents, or as the outcome of a review.
function reportIn(text: string): unknown {
  if (text.startsWith('<subagent_notification>')) {
    return asFields(parseFields(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1))?.status).completed;
  }
  if (text.startsWith('<user_action>')) return elementText(text, 'results')?.replace(/^\s*None\.\s*$/, '');
  return /^Message Type: FINAL_ANSWER\n(?:.*\n){0,5}?Payload:\n(?!Agent errored:)([\s\S]*)/.exec(text)?.[1];
}
