import { RecallError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { makeId } from '../../readers/files.ts';
import type { SessionEvent, Step } from '../../sessions/events.ts';
import { readSession, type SessionFacts } from '../../sessions/session.ts';
import type { Batch } from '../../sources/source.ts';
import { type HistoryBlock, splitBlocks, splitProse } from './blocks.ts';

const HEADER = /^# aider chat started at (\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)\s*$/;
const CHAT_COMMAND = /^\/(?:ask|code|architect|context)\s+/;
const SHELL_COMMAND = /^(?:!|\/(?:run|test)\s+|\/(?=git\s))/;
// Aider logs its reports to the model, and the questions that an earlier "all" answered, as if they had been typed.
const NOT_TYPED = /^(?:\/|<blank>$|# Fix any errors below|I ran this command:\n)|\(Y\)es\/\(N\)o/;
const EDIT = 'Applied edit to ';
const REASONING = /^.*<\/thinking-content-\w+>/s;

const withoutSpace = (text: string): string => text.replace(/\s+/g, '');

type LineStep = Step & { line: number };

/** The turns of all the sessions in a history file. */
export function readHistory(text: string, facts: SessionFacts, path: string): Batch {
  const lines = text.split('\n');
  const starts = [...lines.keys()].filter((at) => at === 0 || HEADER.test(lines[at] ?? ''));
  const steps = starts.flatMap((start, at) => {
    const [header, day, clock] = HEADER.exec(lines[start] ?? '') ?? [];
    const session = header ? `aider-${day}-${clock?.replaceAll(':', '')}` : facts.id;
    // The header has local time and no zone. Messages have no time of their own.
    const time = Date.parse(`${day}T${clock}`) || undefined;
    const first = header ? start + 1 : start;
    const blocks = splitBlocks(lines.slice(first, starts[at + 1]), first + 1);
    return new SessionReader(session, blocks).steps.map((step) => ({ ...step, session, time }));
  });
  if (steps.length <= LIMITS.chatSteps) return readSession(facts, steps);
  const limit = LIMITS.chatSteps.toLocaleString('en-US');
  const message = `${path} holds more than ${limit} messages, so it was not read. Move its older sessions to another file.`;
  throw new RecallError('LIMIT_EXCEEDED', message, { path, limit: LIMITS.chatSteps });
}

class SessionReader {
  readonly steps: LineStep[] = [];
  private readonly session: string;
  /** The last prompt, until it is answered. After `/ask` and its like, aider logs the same words again. */
  private unanswered: string | undefined;
  /** The last reply, without white space. In architect mode aider logs it again, as the input of the model that edits. */
  private reply = '';

  constructor(session: string, blocks: HistoryBlock[]) {
    this.session = session;
    const notices = blocks.flatMap(({ type, lines }) => (type === 'notice' ? lines : []));
    const edited = new Set(notices.filter((text) => text.startsWith(EDIT)).map((text) => text.slice(EDIT.length)));
    // A blank prompt closes the last exchange of the session before.
    this.add(0, { type: 'prompt', id: '', text: '' });
    for (const block of blocks) {
      if (block.type === 'input') this.addInput(block.lines.join('\n').trim(), block.line);
      else if (block.type === 'notice') this.addNotices(block);
      else if (block.lines.some(Boolean)) {
        this.reply = withoutSpace(block.lines.join('').replace(REASONING, ''));
        for (const { text, line } of splitProse(block, edited)) this.addReply(text, line);
      }
    }
  }

  private addInput(input: string, line: number): void {
    const text = input.replace(CHAT_COMMAND, '');
    if (SHELL_COMMAND.test(input)) this.addCommand(input.replace(SHELL_COMMAND, ''), line);
    else if (text !== this.unanswered && !NOT_TYPED.test(text)) {
      this.unanswered = text;
      const words = withoutSpace(text);
      const isEcho = words !== '' && words === this.reply;
      // An echo keeps its place among the steps, since ids are made from their count.
      if (isEcho) this.steps.push({ events: [], line });
      else this.add(line, { type: 'prompt', id: this.nextId(text), text });
    }
  }

  private addReply(text: string, line: number): void {
    this.unanswered = undefined;
    this.add(line, { type: 'reply', id: this.nextId(text), text });
  }

  private addCommand(command: string, line: number): void {
    this.add(line, { type: 'call', id: this.nextId(command), call: undefined, tool: { kind: 'shell', command } });
  }

  // All other notices stay out. The first one is aider's command line, which may hold a key.
  private addNotices({ lines, line }: HistoryBlock): void {
    let isRunning = false;
    for (const [at, text] of lines.entries()) {
      const [, hash, subject] = /^Commit ([\da-f]{7,40}) (.+)/.exec(text) ?? [];
      isRunning ||= text.startsWith('Run shell command');
      if (subject) this.add(line + at, { type: 'commit', hash, subject });
      else if (isRunning && text.startsWith('Running ')) this.addCommand(text.slice('Running '.length), line + at);
      else if (text.startsWith(EDIT)) {
        const paths = [text.slice(EDIT.length)];
        this.add(line + at, { type: 'call', id: '', call: undefined, tool: { kind: 'edit', paths } });
      }
    }
  }

  private nextId(text: string): string {
    return makeId('aider', this.session, this.steps.length, text.trim());
  }

  private add(line: number, event: SessionEvent): void {
    this.steps.push({ events: [event], line });
  }
}
