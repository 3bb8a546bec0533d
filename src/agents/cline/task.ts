// Cline's earlier format, and Roo Code's: the messages as the person saw them.
import { addToGroup } from '../../contract/groups.ts';
import { makeId } from '../../readers/files.ts';
import {
  asArray,
  asFields,
  asString,
  asTime,
  extractProse,
  extractTexts,
  type Fields,
  parseFields,
} from '../../readers/jsonl/fields.ts';
import type { SessionEvent, Statement, Step, Tool, ToolResult } from '../../sessions/events.ts';
import { readCheckedSession, unknownFormatWarning } from '../../sessions/format-check.ts';
import type { SessionFacts } from '../../sessions/session.ts';
import { describeTool } from '../../sessions/tools.ts';
import type { Batch } from '../../sources/source.ts';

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

// Only what was sent to the model tells a command's exit code, and whether an edit was refused or failed.

type Outcome = Pick<ToolResult, 'exitCode' | 'outcome'>;

/** By a command or an edited path: how each call with it ended, in order. */
type Outcomes = Map<string, Outcome[]>;

const RESULT_HEADER = /^\[(\w+) for '(.*?)'\] Result:\s*/s;
const REFUSAL = /^(?:The user denied this operation|\{"status":"denied")/;
const FAILURE = /^(?:The tool execution failed|\{"status":"error"|Unable to apply diff)/;
const EXIT_CODE = /\bexit code:? (-?\d+)/i;

function readOutcomes(sent: unknown): Outcomes {
  const outcomes: Outcomes = new Map();
  const subjects = new Map<unknown, string | undefined>();
  function add(subject: string | undefined, text: string): void {
    if (subject !== undefined) addToGroup(outcomes, subject.trim(), readOutcome(text));
  }
  for (const { role, content } of asArray(sent).map(asFields)) {
    for (const block of asArray(content).map(asFields)) {
      if (block.type === 'tool_use') subjects.set(block.id, findSubject(block));
      if (block.type === 'tool_result')
        add(subjects.get(block.tool_use_id), extractProse(block.content).replace(RESULT_HEADER, ''));
    }
    // Where the model writes its calls as XML, a result is plain text. Early versions put it after its header's block.
    const texts = role === 'user' ? extractTexts(content) : [];
    for (const [at, text] of texts.entries()) {
      const [header = '', name, subject] = RESULT_HEADER.exec(text) ?? [];
      if (describeTool(name, {})) add(subject, text.slice(header.length) || (texts[at + 1] ?? ''));
    }
  }
  return outcomes;
}

function findSubject({ name, input }: Fields): string | undefined {
  const tool = describeTool(name, input);
  if (tool?.kind === 'edit') return tool.paths[0];
  return tool?.kind === 'shell' ? asString(tool.command) : undefined;
}

function readOutcome(text: string): Outcome {
  if (REFUSAL.test(text)) return { outcome: 'refused' };
  if (FAILURE.test(text)) return { outcome: 'failed' };
  // The code stands in the first two lines, before the output.
  const [status = ''] = text
    .split('\n', 2)
    .join('\n')
    .split(/\n(?:Output|Here's the output)/, 1);
  const code = EXIT_CODE.exec(status)?.[1];
  return { exitCode: code ? Number(code) : undefined };
}
