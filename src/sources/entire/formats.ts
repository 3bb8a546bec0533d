// The name of the agent in a checkpoint's metadata can be wrong, so a transcript's format is told from its records.

import { transcriptAdapter as claudeAdapter } from '../../agents/claude-code/transcript.ts';
import { rolloutAdapter } from '../../agents/codex/rollout.ts';
import { eventsAdapter } from '../../agents/copilot/cli-events.ts';
import { transcriptAdapter as cursorAdapter } from '../../agents/cursor/transcript.ts';
import { ChatReplay } from '../../agents/gemini-cli/chat.ts';
import { exportedSession } from '../../agents/opencode/exported.ts';
import { logAdapter as piAdapter } from '../../agents/pi/log.ts';
import type { SourceName } from '../../contract/memory.ts';
import { makeId } from '../../readers/files.ts';
import { asArray, asFields, asString, asTime, type Fields, isFields } from '../../readers/jsonl/fields.ts';
import type { RecordReader } from '../../readers/jsonl/read.ts';
import type { SessionEvent, Step } from '../../sessions/events.ts';
import { type Adapter, replayedLog, sessionLog } from '../../sessions/log.ts';
import type { SessionFacts } from '../../sessions/session.ts';
import { describeTool } from '../../sessions/tools.ts';

export interface TranscriptFormat {
  /** The source that reads this format from the agent's own store. */
  source: SourceName;
  /** Whether this record shows the format. */
  isShownBy(record: Fields): boolean;
  start(facts: SessionFacts): (path: string) => RecordReader;
}

const isSpeaker = (name: unknown): boolean => name === 'user' || name === 'assistant';

export const FORMATS: TranscriptFormat[] = [
  {
    source: 'claude-code',
    isShownBy: ({ type, message }) => isSpeaker(type) && asFields(message).content !== undefined,
    start: (facts) => sessionLog(facts, claudeAdapter(facts.id)),
  },
  {
    source: 'codex',
    isShownBy: ({ type, payload }) => (type === 'session_meta' || type === 'response_item') && isFields(payload),
    start: (facts) => sessionLog(facts, rolloutAdapter(facts.id)),
  },
  {
    source: 'copilot',
    isShownBy: ({ type }) => type === 'session.start' || type === 'user.message',
    start: (facts) => sessionLog(facts, eventsAdapter(facts.id)),
  },
  {
    source: 'cursor',
    isShownBy: ({ role, message }) => isSpeaker(role) && isFields(message),
    start: (facts) => sessionLog(facts, cursorAdapter(facts.id)),
  },
  {
    source: 'pi',
    isShownBy: ({ type, cwd }) => type === 'session' && asString(cwd) !== undefined,
    start: (facts) => sessionLog(facts, piAdapter(facts.id)),
  },
  {
    source: 'opencode',
    isShownBy: ({ info, messages }) => isFields(info) && Array.isArray(messages),
    start: exportedSession,
  },
  {
    source: 'gemini-cli',
    isShownBy: ({ sessionId, startTime, messages }) => Array.isArray(messages) || Boolean(sessionId && startTime),
    start: (facts) => replayedLog(facts, () => new ChatReplay()),
  },
  {
    source: 'entire',
    isShownBy: ({ v: version, type }) => version === 1 && isSpeaker(type),
    start: (facts) => sessionLog(facts, uniformAdapter(facts.id)),
  },
];

/** The adapter for Entire's own form of a transcript. It has no summaries, titles or exit codes. */
function uniformAdapter(session: string): Adapter {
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
