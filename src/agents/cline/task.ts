// Cline's earlier format, and Roo Code's: the messages as the person saw them.
import { makeId } from '../../readers/files.ts';
import { asArray, asFields, asString, asTime, type Fields, parseFields } from '../../readers/jsonl/fields.ts';
import type { SessionEvent, Statement, Step, Tool } from '../../sessions/events.ts';
import { readCheckedSession, unknownFormatWarning } from '../../sessions/format-check.ts';
import type { SessionFacts } from '../../sessions/session.ts';
import type { Batch } from '../../sources/source.ts';
import { type Outcomes, readOutcomes } from './task-outcomes.ts';

const EDITS = new Set<unknown>([
  'editedExistingFile',
  'newFileCreated',
  'fileDeleted',
  'appliedDiff',
  'insertContent',
  'searchAndReplace',
]);

/** The turns of one task, from the JSON of what was shown to the person and of what was sent to the model. */
export function readTask(files: Record<'shown' | 'sent', unknown>, facts: SessionFacts, path: string): Batch {
  const { shown = [], sent } = files;
  if (!Array.isArray(shown)) return { entries: [], warnings: [unknownFormatWarning(path)] };
  const reader = new TaskReader(facts.id, readOutcomes(sent));
  const steps = shown
    .map(asFields)
    .map((message, at): Step => ({ events: reader.read(message, at), time: asTime(message.ts) }));
  return readCheckedSession(path, facts, steps);
}

class TaskReader {
  private readonly task: string;
  private readonly outcomes: Outcomes;
  /** The result of the latest call. A command's output comes later, in pieces. */
  private result = { text: '' };
  /** The call of a question that the person has not answered yet. */
  private question: string | undefined;

  constructor(task: string, outcomes: Outcomes) {
    this.task = task;
    this.outcomes = outcomes;
  }

  read(message: Fields, at: number): SessionEvent[] {
    if (message.partial) return [];
    const text = asString(message.text) ?? '';
    // Roo Code and early Cline log the first prompt as plain text.
    const type = at === 0 && message.say === 'text' ? 'task' : (message.say ?? message.ask);
    const id = makeId('cline', this.task, String(message.ts ?? at), String(type));
    const state = (as: Statement['type'], words: unknown, own = id): SessionEvent[] =>
      typeof words === 'string' ? [{ type: as, id: own, text: words }] : [];
    switch (type) {
      case 'task':
      case 'user_feedback':
        return this.answerOrPrompt(id, text);
      case 'text':
      case 'completion_result':
        return state('reply', text.replace(/HAS_CHANGES$/, ''));
      case 'command': {
        const command = text.replace(/REQ_APP$/, '');
        return this.call(id, { kind: 'shell', command }, command);
      }
      case 'command_output':
        this.result.text += text.endsWith('\n') ? text : `${text}\n`;
        return [];
      case 'tool': {
        const { tool, path, content, batchDiffs } = asFields(parseFields(text));
        const paths = [{ path }, ...asArray(batchDiffs)].flatMap((each) => asString(asFields(each).path) ?? []);
        if (tool === 'summarizeTask') return state('summary', content);
        return EDITS.has(tool) ? this.call(id, { kind: 'edit', paths }, paths[0] ?? '') : [];
      }
      case 'followup': {
        const { question = text, selected } = asFields(parseFields(text));
        this.question = id;
        const asked: SessionEvent = {
          type: 'call',
          id,
          call: id,
          tool: { kind: 'question', questions: [{ text: String(question) }] },
        };
        return typeof selected === 'string' ? [asked, ...this.answerOrPrompt(id, selected)] : [asked];
      }
      case 'plan_mode_respond': {
        const { response = text, selected } = asFields(parseFields(text));
        const chosen = typeof selected === 'string' ? this.answerOrPrompt(makeId('cline', id), selected) : [];
        return [...state('plan', response), ...chosen];
      }
      case 'condense':
      case 'condense_context':
        return state('summary', asFields(message.contextCondense).summary ?? text);
      case 'subtask_result':
        return state('finding', text);
      case 'subagent':
        return asArray(asFields(parseFields(text)).items).flatMap((item, index) =>
          state('finding', asFields(item).result, makeId('cline', id, index)),
        );
      case 'api_req_started':
        this.question = undefined;
        return [];
      default:
        return type === undefined ? [{ type: 'unknown' }] : [];
    }
  }

  private answerOrPrompt(id: string, text: string): SessionEvent[] {
    const call = this.question;
    this.question = undefined;
    return [call ? { type: 'result', call, text } : { type: 'prompt', id, text }];
  }

  private call(id: string, tool: Tool, subject: string): SessionEvent[] {
    const result = { type: 'result', call: id, text: '', ...this.outcomes.get(subject.trim())?.shift() } as const;
    this.result = result;
    return [{ type: 'call', id, call: id, tool }, result];
  }
}
