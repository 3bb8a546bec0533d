import type { SourceName } from '../../contract/memory.ts';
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
import { callEvents, describeTool, resultEndingIn } from '../../sessions/tools.ts';
import { typedWords } from '../../sessions/typed-words.ts';

/** The id of the part of an entry that has this text. */
type PartId = (text: string) => string;

const EXIT_CODE = /\n*Command exited with code (-?\d+)$/;
const INJECTED_ROLES = new Set<unknown>(['system', 'custom', 'hookMessage']);
const BOOKKEEPING = /^(?:session|\w+_change|usage|label|custom|custom_message|context_edit)$/;

/** The adapter for a session file of any version. A fork of pi gives its own name, and what its calls do. */
export function logAdapter(session: string, source: SourceName = 'pi', toolOf = describeTool): Adapter {
  function read(record: Fields, line: number): Step | undefined {
    const time = asTime(record.timestamp);
    const node = asString(record.id);
    // A fork copies entries with their times. An upgrade from version 1 keeps those too, while it makes up the ids.
    const events = recordEvents(record, (text) => makeId(source, time ?? `${session}:${line}`, text), toolOf);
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

function recordEvents(record: Fields, id: PartId, toolOf: typeof describeTool): SessionEvent[] | undefined {
  switch (record.type) {
    case 'message':
      return messageEvents(asFields(record.message), id, toolOf);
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

function messageEvents(message: Fields, id: PartId, toolOf: typeof describeTool): SessionEvent[] {
  const text = extractProse(message.content);
  switch (message.role) {
    case 'user': {
      if (isUnknownContent(message.content)) return [{ type: 'unknown' }];
      const typed = typedWords(text);
      return [typed ? { type: 'prompt', id: id(`user ${text}`), text: typed } : BARE_PROMPT];
    }
    case 'assistant': {
      const calls = asArray(message.content)
        .map(asFields)
        .filter(({ type }) => type === 'toolCall');
      const events = calls.flatMap((call) =>
        callEvents(id(`call ${asString(call.id)}`), call.id, toolOf(call.name, call.arguments)),
      );
      return [{ type: 'reply', id: id(text), text }, ...events];
    }
    case 'toolResult': {
      const { toolCallId, isError } = message;
      if (isError === true) return [resultEndingIn(EXIT_CODE, toolCallId, text, true)];
      return [{ type: 'result', call: asString(toolCallId), text, exitCode: isError === false ? 0 : undefined }];
    }
    case 'bashExecution':
      return message.excludeFromContext === true ? [] : typedCommandEvents(message, id);
    default:
      return INJECTED_ROLES.has(message.role) ? [] : [{ type: 'unknown' }];
  }
}

function typedCommandEvents({ command, output, exitCode }: Fields, id: PartId): SessionEvent[] {
  const tool = { kind: 'shell', command: asString(command) ?? '' } as const;
  return [
    { type: 'call', id: id(`typed ${tool.command}`), call: 'typed', tool },
    { type: 'result', call: 'typed', text: asString(output) ?? '', exitCode: asInteger(exitCode) },
  ];
}
