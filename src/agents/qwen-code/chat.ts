import { makeId } from '../../readers/files.ts';
import { elementText } from '../../readers/jsonl/elements.ts';
import { asArray, asFields, asString, asTime, type Fields } from '../../readers/jsonl/fields.ts';
import { type SessionEvent, type Step, titleEvents } from '../../sessions/events.ts';
import type { Adapter } from '../../sessions/log.ts';
import { describeTool } from '../../sessions/tools.ts';
import { readShellReport, responseText, snapshotText, textsOfParts } from '../gemini-cli/parts.ts';

/** The id for one part of a line: its prose is part 0, and its parts count from 1. */
type PartId = (part: number) => string;

const REFUSAL = /^(?:Plan execution was not approved|User declined to answer)/;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', quot: '"', apos: "'", amp: '&' };

/** The adapter for one session's chat. */
export function chatAdapter(session: string): Adapter {
  function read(record: Fields, line: number): Step | undefined {
    const isDelegated = record.isSidechain === true && !session.startsWith('agent-');
    const node = asString(record.uuid);
    const key = asString(asFields(record.forkedFrom).messageUuid) ?? node ?? `${session}:${line}`;
    const events = recordEvents(record, (part) => makeId('qwen-code', key, part));
    const parent = record.parentUuid === null ? null : asString(record.parentUuid);
    const place = { directory: asString(record.cwd), branch: asString(record.gitBranch) };
    return events && { events, time: asTime(record.timestamp), ...place, node, parent, isDelegated };
  }
  return { start: () => ({}), read };
}

function recordEvents(record: Fields, id: PartId): SessionEvent[] | undefined {
  const { parts } = asFields(record.message);
  if (record.type === 'system') return systemEvents(record.subtype, asFields(record.systemPayload), id);
  if (!Array.isArray(parts)) return undefined;
  if (record.type === 'user') return userEvents(record, textsOfParts(parts).join(''), id);
  if (record.type === 'assistant') return assistantEvents(parts, id);
  if (record.type === 'tool_result')
    return parts.flatMap((part) => resultEvents(part, asFields(record.toolCallResult)));
  return undefined;
}

function userEvents(
  { subtype, provenance = 'real_user', systemPayload }: Fields,
  text: string,
  id: PartId,
): SessionEvent[] {
  if (subtype === 'notification') return reportEvents(text, id);
  if (subtype ? subtype !== 'mid_turn_user_message' : provenance !== 'real_user') return [];
  const typed = asString(asFields(systemPayload).displayText) ?? text;
  return [{ type: 'prompt', id: id(0), text: typed }];
}

// A subagent that ran in the background reports in a notice.
function reportEvents(notice: string, id: PartId): SessionEvent[] {
  const report = elementText(notice, 'result');
  const isFromAgent = elementText(notice, 'summary')?.startsWith('Agent ');
  if (!report || !isFromAgent || elementText(notice, 'status') !== 'completed') return [];
  const text = report.replace(/&(lt|gt|quot|apos|amp);/g, (entity, name: string) => ENTITIES[name] ?? entity);
  return [{ type: 'finding', id: id(0), text }];
}

function assistantEvents(parts: unknown[], id: PartId): SessionEvent[] {
  const events: SessionEvent[] = [{ type: 'reply', id: id(0), text: textsOfParts(parts).join('') }];
  for (const [at, part] of parts.entries()) {
    const call = asFields(asFields(part).functionCall);
    const tool = describeTool(call.name, call.args);
    if (tool) events.push({ type: 'call', id: id(at + 1), call: asString(call.id), tool });
  }
  return events;
}

function resultEvents(part: unknown, { status }: Fields): SessionEvent[] {
  const { id, name, response } = asFields(asFields(part).functionResponse);
  const text = responseText([part]);
  if (!response || text.startsWith('Background agent launched')) return [];
  const call = asString(id);
  if (status === 'cancelled' || REFUSAL.test(text)) return [{ type: 'result', call, text: '', outcome: 'refused' }];
  const output = name === 'run_shell_command' ? readShellReport(text) : { text };
  return [{ type: 'result', call, ...output, outcome: 'error' in asFields(response) ? 'failed' : undefined }];
}

function systemEvents(subtype: unknown, payload: Fields, id: PartId): SessionEvent[] {
  if (subtype === 'custom_title') return titleEvents(payload.customTitle);
  // A rewind hangs under an earlier line. A blank prompt marks that a new branch begins there.
  if (subtype === 'rewind') return [{ type: 'prompt', id: id(0), text: '' }];
  if (subtype !== 'chat_compression') return [];
  const text = textsOfParts(asFields(asArray(payload.compressedHistory)[0]).parts).join('');
  const [summary = '', instruction] = text.split('\n\nResume the prior task', 2);
  // A compaction that only trims old tool output starts with an ordinary message.
  const written = snapshotText(summary) ?? (instruction === undefined ? undefined : summary);
  return written ? [{ type: 'summary', id: id(0), text: written }] : [];
}
