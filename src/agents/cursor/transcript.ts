import { makeId } from '../../readers/files.ts';
import { asArray, asFields, extractProse, type Fields } from '../../readers/jsonl/fields.ts';
import type { SessionEvent, Step } from '../../sessions/events.ts';
import { isUnknownContent } from '../../sessions/format-check.ts';
import type { Adapter } from '../../sessions/log.ts';
import { describeTool } from '../../sessions/tools.ts';

interface State {
  /** The time of the latest prompt, which is the only clock in a transcript. */
  time?: number | undefined;
}

const QUERY = /<user_query>(.*)<\/user_query>/s;
const TIMESTAMP = /<timestamp>\w+, (\w+ \d+, \d{4}), ([\d:]+\s[AP]M) \((UTC[\d:+-]*)\)<\/timestamp>/;
// It stands for reasoning that Cursor hides.
const REDACTED = /^\[REDACTED\]$/gm;

/** The adapter for a transcript. It has no ids, and no results of tools. */
export function transcriptAdapter(chat: string): Adapter<State> {
  function read({ role, type, message }: Fields, line: number, state: State): Step | undefined {
    const { content } = asFields(message);
    const text = extractProse(content);
    const id = (part: number | string): string => makeId('cursor', chat, line, part);
    if (role === 'user') {
      if (isUnknownContent(content)) return undefined;
      const [stamp, day, clock, zone] = TIMESTAMP.exec(text) ?? [];
      if (stamp) state.time = Date.parse(`${day} ${clock} ${zone}`) || state.time;
      // All that Cursor adds to a prompt is in elements of its own.
      const typed = QUERY.exec(text)?.[1] ?? (text.trimStart().startsWith('<') ? undefined : text);
      return { events: typed ? [{ type: 'prompt', id: id(typed), text: typed }] : [], time: state.time };
    }
    if (role !== 'assistant') return type === 'turn_ended' ? { events: [] } : undefined;
    const calls = asArray(content).flatMap((block, at): SessionEvent[] => {
      const tool = describeTool(asFields(block).name, asFields(block).input);
      return tool ? [{ type: 'call', id: id(`${at} ${JSON.stringify(tool)}`), call: undefined, tool }] : [];
    });
    return { events: [{ type: 'reply', id: id(text), text: text.replace(REDACTED, '') }, ...calls], time: state.time };
  }
  return { start: () => ({}), read };
}
