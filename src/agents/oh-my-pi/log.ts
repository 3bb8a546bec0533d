// Where oh-my-pi's log differs from pi's. Each record is first put as pi would have written it.
import { SKILL_NAME } from '../../contract/marks.ts';
import { makeId } from '../../readers/files.ts';
import { elementText } from '../../readers/jsonl/elements.ts';
import { asArray, asFields, asString, extractProse, type Fields, parseJson } from '../../readers/jsonl/fields.ts';
import { type SessionEvent, type Tool, titleEvents } from '../../sessions/events.ts';
import type { Adapter } from '../../sessions/log.ts';
import type { FoundSession } from '../../sessions/store.ts';
import { describeTool } from '../../sessions/tools.ts';
import { logAdapter as piAdapter } from '../pi/log.ts';

const WALL_TIME = /\n\nWall time: [\d.]+ seconds(?=\n|$)/;
const EDITED_FILE = /^\[(.+)#[\dA-Fa-f]{2,8}\]$/gm;

/** The adapter for the log of a session or of a subagent. */
export function logAdapter({ id, isSubagent = false }: FoundSession): Adapter {
  const pi = piAdapter(id, 'oh-my-pi', toolOf);
  return {
    start: pi.start,
    read(record, line, state) {
      const step = pi.read(asPiRecord(record, isSubagent), line, state);
      return step && { ...step, events: [...step.events, ...ownEvents(record)] };
    },
  };
}

function asPiRecord(record: Fields, isSubagent: boolean): Fields {
  if (record.type === 'message') return { ...record, message: asPiMessage(asFields(record.message), isSubagent) };
  if (record.customType === 'skill-prompt' && record.attribution !== 'agent') {
    const { name, args } = asFields(record.details);
    const content = name === SKILL_NAME ? '' : (asString(args) ?? '');
    return { ...record, type: 'message', message: { role: 'user', content } };
  }
  return /^(?:title|session_init|reset_boundary)$/.test(asString(record.type) ?? '')
    ? { ...record, type: 'custom' }
    : record;
}

function asPiMessage(message: Fields, isSubagent: boolean): Fields {
  const { role, content, attribution, synthetic } = message;
  // A subagent's prompt never comes back, but it tells whether that is a recall worker.
  const isAdded = role === 'user' && !isSubagent && (attribution === 'agent' || synthetic === true);
  if (isAdded || role === 'developer' || role === 'fileMention') return { role: 'system' };
  if (role === 'toolResult') return { ...message, content: extractProse(content).replace(WALL_TIME, '') };
  if (role !== 'assistant' || !isSubagent) return message;
  // A subagent gives its report through a tool.
  const blocks = asArray(content).map(asFields);
  const report = blocks.find(({ type, name }) => type === 'toolCall' && name === 'yield');
  return report ? { ...message, content: reportText(asFields(report.arguments).data) } : message;
}

function ownEvents({ type, title, customType, content, timestamp }: Fields): SessionEvent[] {
  // The first line has the current title, and the header may have an earlier one.
  if (type === 'title' || type === 'session') return titleEvents(title, type === 'title' ? 2 : 1);
  if (type === 'reset_boundary') return [{ type: 'compaction' }];
  const [, ...results] = customType === 'async-result' ? extractProse(content).split('<task-result ') : [];
  return results.map((result) => {
    const output = elementText(result, 'output') ?? '';
    const text = reportText(parseJson(output) ?? output);
    return { type: 'finding', id: makeId('oh-my-pi', asString(timestamp) ?? '', text), text };
  });
}

/** A report is any JSON value, and often an object with a single text in it. */
function reportText(report: unknown): string {
  const values = typeof report === 'string' ? [report] : Object.values(asFields(report));
  return (values.length === 1 && asString(values[0])) || (report ? JSON.stringify(report, null, 2) : '');
}

function toolOf(name: unknown, input: unknown): Tool | undefined {
  const tool = describeTool(name, input);
  // A subagent's call gives only a receipt.
  if (tool?.kind !== 'edit') return tool?.kind === 'subagent' ? undefined : tool;
  const { path, content, input: script } = asFields(input);
  if (/^local:\/\/.*plan\.md$/i.test(asString(path) ?? '')) return { kind: 'plan', text: asString(content) ?? '' };
  const scripted = [...(asString(script) ?? '').matchAll(EDITED_FILE)].map(([, file = '']) => file);
  return { kind: 'edit', paths: [...tool.paths, ...scripted].filter((file) => !file.includes('://')) };
}
