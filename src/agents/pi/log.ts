import { makeId } from '../../readers/files.ts';
import {
  asArray,
  asFields,
  asInteger,
  asString,
  asTime,
  extractProse,
  type Fields,
} from '../../readers/jsonl/fields.ts';
import { BARE_PROMPT, type SessionEvent, type Step, titleEvents } from '../../sessions/events.ts';
import { isUnknownContent } from '../../sessions/format-check.ts';
import type { Adapter } from '../../sessions/log.ts';
import { describeTool } from '../../sessions/tools.ts';
import { typedWords } from '../../sessions/typed-words.ts';

/** The id of the part of an entry that has this text. */
type PartId = (text: string) => string;

const EXIT_CODE = /\n*Command exited with code (-?\d+)$/;
const INJECTED_ROLES = new Set<unknown>(['system', 'custom', 'hookMessage']);
const BOOKKEEPING = /^(?:session|\w+_change|usage|label|custom|custom_message|context_edit)$/;

/** The adapter for a session file of any version. */
export function logAdapter(session: string): Adapter {
  function read(record: Fields, line: number): Step | undefined {
    const time = asTime(record.timestamp);
    const node = asString(record.id);
    // A fork copies entries with their times. An upgrade from version 1 keeps those too, while it makes up the ids.
    const events = recordEvents(record, (text) => makeId('pi', time ?? `${session}:${line}`, text));
    // An entry of an unknown type is still a link in the tree.
    if (!events && !(node && 'parentId' in record)) return undefined;
    return {
      events: events ?? [{ type: 'unknown' }],
      time,
      node,
      parent: record.parentId === null ? null : asString(record.parentId),
    };
  }
  return { start: () => ({}), read };
}

function recordEvents(record: Fields, id: PartId): SessionEvent[] | undefined {
  switch (record.type) {
    case 'message':
      return messageEvents(asFields(record.message), id);
    case 'compaction':
      return [{ type: 'summary', id: id('summary'), text: asString(record.summary) ?? '' }];
    case 'branch_summary':
      // It tells of the branch that was left, so its text stays out. A blank prompt marks where the new branch begins.
      return [{ type: 'prompt', id: id(''), text: '' }];
    case 'session_info':
      return titleEvents(record.name);
    default:
      return BOOKKEEPING.test(asString(record.type) ?? '') ? [] : undefined;
  }
}

function messageEvents(message: Fields, id: PartId): SessionEvent[] {
  const text = extractProse(message.content);
  switch (message.role) {
    case 'user': {
      if (isUnknownContent(message.content)) return [{ type: 'unknown' }];
      const typed = typedWords(text);
      return [typed ? { type: 'prompt', id: id(`user ${text}`), text: typed } : BARE_PROMPT];
    }
    case 'assistant':
      return [
        { type: 'reply', id: id(text), text },
        ...asArray(message.content).flatMap((block) => callEvents(block, id)),
      ];
    case 'toolResult':
      return [resultEvent(message, text)];
    case 'bashExecution':
      return message.excludeFromContext === true ? [] : typedCommandEvents(message, id);
    default:
      return INJECTED_ROLES.has(message.role) ? [] : [{ type: 'unknown' }];
  }
}

function callEvents(block: unknown, id: PartId): SessionEvent[] {
  const { type, id: own, name, arguments: input } = asFields(block);
  const tool = type === 'toolCall' && describeTool(name, input);
  const call = asString(own);
  return tool ? [{ type: 'call', id: id(`call ${call}`), call, tool }] : [];
}

function resultEvent({ toolCallId, isError }: Fields, text: string): SessionEvent {
  const call = asString(toolCallId);
  if (isError !== true) return { type: 'result', call, text, exitCode: isError === false ? 0 : undefined };
  const [ending = '', code] = EXIT_CODE.exec(text.slice(-100)) ?? [];
  const exitCode = code ? Number(code) : undefined;
  return { type: 'result', call, text: text.slice(0, text.length - ending.length), exitCode, outcome: 'failed' };
}

function typedCommandEvents({ command, output, exitCode }: Fields, id: PartId): SessionEvent[] {
  const tool = { kind: 'shell', command: asString(command) ?? '' } as const;
  return [
    { type: 'call', id: id(`typed ${tool.command}`), call: 'typed', tool },
    { type: 'result', call: 'typed', text: asString(output) ?? '', exitCode: asInteger(exitCode) },
  ];
}
