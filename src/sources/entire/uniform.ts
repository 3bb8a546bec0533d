import { makeId } from '../../readers/files.ts';
import { asArray, asFields, asString, asTime, type Fields, isFields } from '../../readers/jsonl/fields.ts';
import type { SessionEvent, Step } from '../../sessions/events.ts';
import type { Adapter } from '../../sessions/log.ts';
import { describeTool } from '../../sessions/tools.ts';

/** The adapter for Entire's own form of a transcript. It has no summaries, titles or exit codes. */
export function uniformAdapter(session: string): Adapter {
  function read({ type, ts, content }: Fields, line: number): Step | undefined {
    if ((type !== 'user' && type !== 'assistant') || content === undefined) return undefined;
    const blocks = asArray(content).map(asFields);
    const text = asString(content) ?? blocks.flatMap((block) => asString(block.text) ?? []).join('\n\n');
    const id = (part: number): string => makeId('entire', session, line, part);
    const said: SessionEvent[] = text ? [{ type: type === 'user' ? 'prompt' : 'reply', id: id(0), text }] : [];
    return { events: [...said, ...blocks.flatMap((block, at) => toolEvents(block, id(at + 1)))], time: asTime(ts) };
  }
  return { start: () => ({}), read };
}

function toolEvents({ type, name, input, result }: Fields, id: string): SessionEvent[] {
  const tool = type === 'tool_use' && describeTool(name, input);
  if (!tool) return [];
  const call: SessionEvent = { type: 'call', id, call: id, tool };
  if (!isFields(result)) return [call];
  const outcome = result.status === 'error' ? 'failed' : undefined;
  return [call, { type: 'result', call: id, text: asString(result.output) ?? '', outcome }];
}
