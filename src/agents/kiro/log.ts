// Kiro's two formats. It converts a session from the first to the second, so a message has one id in both.
import { makeId } from '../../readers/files.ts';
import {
  asArray,
  asFields,
  asString,
  asTime,
  extractProse,
  type Fields,
  parseFields,
} from '../../readers/jsonl/fields.ts';
import { refusalEvents, type SessionEvent } from '../../sessions/events.ts';
import type { Adapter } from '../../sessions/log.ts';
import { callEvents, describeTool, resultEndingIn } from '../../sessions/tools.ts';

const EXIT_CODE = /\n*Exit Code: (-?\d+)\s*$/;

const idOf = (name: unknown, text = ''): string => makeId('kiro', asString(name) ?? '', text);

/** The log of CLI 2, in which only prompts have a time. */
export const cliAdapter: Adapter<{ time?: number | undefined }> = {
  start: () => ({}),
  read({ kind, data }, _line, state) {
    state.time = asTime(asFields(asFields(data).meta).timestamp) ?? state.time;
    const events = cliEvents(kind, asFields(data));
    return events && { events, time: state.time };
  },
};

function cliEvents(kind: unknown, { message_id: name, content, summary }: Fields): SessionEvent[] | undefined {
  const text = textOf(content);
  switch (kind) {
    case 'Prompt':
      return [{ type: 'prompt', id: idOf(name, text), text }];
    case 'AssistantMessage': {
      const calls = blocksOf(content, 'toolUse').map(asFields);
      const events = calls.flatMap((call) => toolEvents(call.toolUseId, call.name, call.input));
      return [{ type: 'reply', id: idOf(`${asString(name)}-text-0`, text), text }, ...events];
    }
    case 'ToolResults':
      return blocksOf(content, 'toolResult')
        .map(asFields)
        .map(({ toolUseId, status, content: blocks }) => {
          const [json] = blocksOf(blocks, 'json');
          return resultEvent(toolUseId, textOf(blocks), asFields(json), status === 'error');
        });
    case 'Compaction':
      return [summaryEvent(asString(summary) ?? '')];
    case 'Clear':
      return [{ type: 'compaction' }];
    default:
      return undefined;
  }
}

const blocksOf = (content: unknown, kind: string): unknown[] =>
  asArray(content).flatMap((block) => (asFields(block).kind === kind ? [asFields(block).data] : []));

const textOf = (content: unknown): string => blocksOf(content, 'text').filter(asString).join('');

/** The log of the editor and of CLI 3. */
export const editorAdapter: Adapter = {
  start: () => ({}),
  read({ id, timestamp, payload }) {
    const node = asString(id);
    if (!node || !asString(asFields(payload).type)) return undefined;
    // The messages that outlast a compaction are written again, under such names.
    const events = node.startsWith('compact_') ? [] : editorEvents(node, asFields(payload));
    return { events, time: asTime(timestamp), node };
  },
};

function editorEvents(name: string, payload: Fields): SessionEvent[] {
  const text = extractProse(payload.content);
  const id = idOf(name, text);
  switch (payload.type) {
    case 'user':
      return asFields(asFields(payload._meta).kiro).syntheticUserMessageReason ? [] : [{ type: 'prompt', id, text }];
    case 'assistant':
      if (payload.operationType === 'Summary') return [summaryEvent(text)];
      return (payload.operationType ?? 'Say') === 'Say' ? [{ type: 'reply', id, text }] : [];
    case 'tool_call':
      return toolEvents(payload.toolCallId, payload.toolName, payload.args);
    case 'tool_result':
      if (payload.status === 'denied') return refusalEvents(asString(payload.toolCallId), undefined, id);
      return [resultEvent(payload.toolCallId, text, parseFields(text) ?? {}, payload.success === false)];
    case 'sub_agent_complete':
      return [{ type: 'finding', id, text: asString(payload.response) ?? '' }];
    case 'tombstone': {
      const node = asString(payload.effectiveFromMessageId);
      return payload.kind === 'checkpoint_revert' && node ? [{ type: 'rewind', to: { node } }] : [];
    }
    default:
      return [];
  }
}

const summaryEvent = (text: string): SessionEvent => ({ type: 'summary', id: idOf('summary', text), text });

function toolEvents(call: unknown, name: unknown, input: unknown): SessionEvent[] {
  const tool = describeTool(name, { cwd: asFields(input).working_dir, ...asFields(input) });
  return callEvents(idOf(call, JSON.stringify(tool)), call, tool);
}

// The CLI gives a command's result as JSON, and calls it a success whatever its exit code.
function resultEvent(call: unknown, text: string, json: Fields, hasFailed: boolean): SessionEvent {
  const status = asString(json.exit_status);
  if (!status) return resultEndingIn(EXIT_CODE, call, text.replace(/^Output:\n/, ''), hasFailed);
  const output = [json.stdout, json.stderr].flatMap((stream) => asString(stream) ?? []).join('\n');
  const code = /^(?:exit \w+: )?(-?\d+)$/.exec(status)?.[1];
  const ending = code ? { exitCode: Number(code) } : ({ outcome: 'failed' } as const);
  return { type: 'result', call: asString(call), text: output, ...ending };
}
