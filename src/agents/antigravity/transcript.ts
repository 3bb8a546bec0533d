import { makeId } from '../../readers/files.ts';
import { elementText } from '../../readers/jsonl/elements.ts';
import { asArray, asFields, asInteger, asString, asTime, type Fields, parseJson } from '../../readers/jsonl/fields.ts';
import { type SessionEvent, type Step, type Tool, titleEvents } from '../../sessions/events.ts';
import type { Replay } from '../../sessions/log.ts';
import { callEvents, describeTool } from '../../sessions/tools.ts';

const TIMES = /^(?:(?:Created|Completed) At: .*\n?)+/;
const STATUS =
  /^\s*(?:The c|C)ommand (?:completed successfully|(?:failed with exit code:|exited with code) (-?\d+))\.?/;
const PLAN_FILE = /[/\\]brain[/\\][\w-]+[/\\][\w-]*plan[\w-]*\.md$/;
// The system and background commands send messages too, under other kinds of name.
const REPORT = /\[Message\] timestamp=\S+ sender=[\da-f-]{36} (?:priority=\S+ )?content=(.*)/s;
const CHECKPOINT_BOILERPLATE = /^(?:\{\{|# (?:Subagents|Conversation Logs|Resuming from a compaction)|\*\*IMPORTANT:)/;

/** A transcript, whose lines can be out of order. Calls have no ids, so results are paired with them by their order. */
export class TranscriptReplay implements Replay {
  /** The short transcript holds each argument of a call as JSON text. */
  private readonly isFull: boolean;
  private readonly records: { record: Fields; line: number; run: number; index: number }[] = [];
  /** Counts the times that the numbering went back, so that what follows does not mix with the earlier steps. */
  private run = 0;
  private lastPrompt = -1;
  private waiting: string[] = [];

  constructor(isFull: boolean) {
    this.isFull = isFull;
  }

  apply(record: Fields, line: number): boolean {
    const index = asInteger(record.step_index);
    if (index === undefined) return false;
    if (record.type === 'USER_INPUT') {
      if (index <= this.lastPrompt) this.run++;
      this.lastPrompt = index;
    }
    this.records.push({ record, line, run: this.run, index });
    return true;
  }

  *steps(): Generator<Step & { line: number }> {
    for (const { record, line, index } of this.records.sort((a, b) => a.run - b.run || a.index - b.index)) {
      const time = asTime(record.created_at);
      yield { events: this.eventsOf(record, (text) => makeId('antigravity', time ?? '', index, text)), time, line };
    }
  }

  private eventsOf(record: Fields, id: (text: string) => string): SessionEvent[] {
    const text = asString(record.content) ?? '';
    switch (record.type) {
      case 'USER_INPUT': {
        const isBare = !/^<[A-Z_]+>/m.test(text);
        return [{ type: 'prompt', id: id(text), text: elementText(text, 'USER_REQUEST') ?? (isBare ? text : '') }];
      }
      case 'PLANNER_RESPONSE': {
        const calls = asArray(record.tool_calls).map(asFields);
        this.waiting = calls.map((call, at) => id(JSON.stringify([at, call])));
        const events = this.waiting.flatMap((call, at) => callEvents(call, call, this.toolOf(asFields(calls[at]))));
        return [{ type: 'reply', id: id(text), text }, ...events];
      }
      case 'CHECKPOINT':
        return checkpointEvents(text, id(text));
      case 'SYSTEM_MESSAGE': {
        const report = REPORT.exec(text)?.[1]?.replace(/<\/SYSTEM_MESSAGE>\s*$/, '');
        return report ? [{ type: 'finding', id: id(text), text: report }] : [];
      }
      case 'ERROR_MESSAGE':
        return [{ type: 'result', call: this.waiting.shift(), text: '', outcome: 'failed' }];
      default:
        if (record.source === 'MODEL') return [resultEvent(this.waiting.shift(), text, record.status)];
        return record.source === 'SYSTEM' ? [] : [{ type: 'unknown' }];
    }
  }

  private toolOf({ name, args }: Fields): Tool | undefined {
    const argument = (key: string): unknown => {
      const value = asFields(args)[key];
      return this.isFull || typeof value !== 'string' ? value : (parseJson(value) ?? value);
    };
    const path = asString(argument('TargetFile'));
    if (path && PLAN_FILE.test(path)) return { kind: 'plan', text: asString(argument('CodeContent')) ?? '' };
    const input = { path, command: argument('CommandLine'), cwd: argument('Cwd'), questions: argument('questions') };
    return describeTool(name, input);
  }
}

function resultEvent(call: string | undefined, content: string, status: unknown): SessionEvent {
  const body = content.replace(TIMES, '');
  const [stated, code = 0] = STATUS.exec(body) ?? [];
  const text = body.slice(stated?.length).replace(/^\t*(?:Output|Stdout|Stderr):\n|^\t+/gm, '');
  const exitCode = stated ? Number(code) : undefined;
  return { type: 'result', call, text, exitCode, outcome: status === 'ERROR' ? 'failed' : undefined };
}

// The first checkpoint is written in the first turn. It only names the conversation.
function checkpointEvents(text: string, id: string): SessionEvent[] {
  if (text.startsWith('{{ CHECKPOINT 0 }}')) return titleEvents(/^# USER Objective:\n(.+)/m.exec(text)?.[1]);
  const sections = text.split(/^(?=# |\*\*IMPORTANT:)/m).filter((section) => !CHECKPOINT_BOILERPLATE.test(section));
  return [{ type: 'summary', id, text: sections.join('') }];
}
