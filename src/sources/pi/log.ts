import { idOf } from '../../readers/files.ts';
import { type Fields, fieldsOf, integerOf, listOf, proseOf, stringOf, timeOf } from '../../readers/jsonl/fields.ts';
import { type SessionEvent, type Step, titleEvents } from '../../sessions/events.ts';
import type { Adapter } from '../../sessions/log.ts';
import { describeTool } from '../../sessions/tools.ts';

/** The id of the part of an entry that has this text. */
type PartId = (text: string) => string;

const EXIT_CODE = /\n*Command exited with code (-?\d+)$/;
const SKILL_END = '\n</skill>';
const BOOKKEEPING = /^(?:session|\w+_change|usage|label|custom|custom_message|context_edit)$/;

/** The adapter for a session file of any version. */
export function logAdapter(session: string): Adapter {
  function read(record: Fields, line: number): Step | undefined {
    const time = timeOf(record.timestamp);
    const node = stringOf(record.id);
    // A fork copies entries with their times. An upgrade from version 1 keeps those too, while it makes up the ids.
    const events = eventsIn(record, (text) => idOf('pi', time ?? `${session}:${line}`, text));
    // An entry of an unknown type is still a link in the tree.
    if (!events && !(node && 'parentId' in record)) return undefined;
    return { events: events ?? [], time, node, parent: record.parentId === null ? null : stringOf(record.parentId) };
  }
  return { start: () => ({}), read };
}

function eventsIn(record: Fields, id: PartId): SessionEvent[] | undefined {
  switch (record.type) {
    case 'message':
      return messageEvents(fieldsOf(record.message), id);
    case 'compaction':
      return [{ type: 'summary', id: id('summary'), text: stringOf(record.summary) ?? '' }];
    case 'branch_summary':
      // It tells of the branch that was left, so its text stays out. A blank prompt marks where the new branch begins.
      return [{ type: 'prompt', id: id(''), text: '' }];
    case 'session_info':
      return titleEvents(record.name);
    default:
      return BOOKKEEPING.test(stringOf(record.type) ?? '') ? [] : undefined;
  }
}

function messageEvents(message: Fields, id: PartId): SessionEvent[] {
  const text = proseOf(message.content);
  switch (message.role) {
    case 'user':
      return [{ type: 'prompt', id: id(`user ${text}`), text: withoutSkill(text) }];
    case 'assistant':
      return [
        { type: 'reply', id: id(text), text },
        ...listOf(message.content).flatMap((block) => callEvents(block, id)),
      ];
    case 'toolResult':
      return [resultEvent(message, text)];
    case 'bashExecution':
      return message.excludeFromContext === true ? [] : typedCommandEvents(message, id);
    default:
      return [];
  }
}

// A skill that the person calls by name is written out in front of what they typed.
function withoutSkill(text: string): string {
  const end = text.startsWith('<skill name=') ? text.indexOf(SKILL_END) : -1;
  return end < 0 ? text : text.slice(end + SKILL_END.length);
}

function callEvents(block: unknown, id: PartId): SessionEvent[] {
  const { type, id: own, name, arguments: input } = fieldsOf(block);
  const tool = type === 'toolCall' && describeTool(name, input);
  const call = stringOf(own);
  return tool ? [{ type: 'call', id: id(`call ${call}`), call, tool }] : [];
}

function resultEvent({ toolCallId, isError }: Fields, text: string): SessionEvent {
  const call = stringOf(toolCallId);
  if (isError !== true) return { type: 'result', call, text, exitCode: isError === false ? 0 : undefined };
  const [ending = '', code] = EXIT_CODE.exec(text.slice(-100)) ?? [];
  const exitCode = code ? Number(code) : undefined;
  return { type: 'result', call, text: text.slice(0, text.length - ending.length), exitCode, outcome: 'failed' };
}

function typedCommandEvents({ command, output, exitCode }: Fields, id: PartId): SessionEvent[] {
  const tool = { kind: 'shell', command: stringOf(command) ?? '' } as const;
  return [
    { type: 'call', id: id(`typed ${tool.command}`), call: 'typed', tool },
    { type: 'result', call: 'typed', text: stringOf(output) ?? '', exitCode: integerOf(exitCode) },
  ];
}
