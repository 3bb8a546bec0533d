import { HOLD_OPENING } from '../contract/marks.ts';
import { ROLE_LENGTHS, type Role } from '../contract/roles.ts';
import { asString } from '../readers/jsonl/fields.ts';
import type { Entry, MadeCommit, Recall } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import { promptRole } from './authorship.ts';
import { commitsMadeBy, onlyLooks, placeOfCommit } from './commands.ts';
import {
  findRecalls,
  isRecallCommand,
  isRecallOutcome,
  isRememberCommand,
  withoutHookText,
  withoutReport,
} from './earlier-recalls.ts';
import type { Prompt, Question, Statement, Tool, ToolCall, ToolResult } from './events.ts';
import { extractFailures, MOST_FAILURES } from './failure.ts';
import { typedWords } from './typed-words.ts';

/** Where and when something happened in a session. */
export type Moment = Pick<Entry, 'session' | 'time' | 'line' | 'position' | 'directory' | 'branch'>;

/** A call whose result may still come, with the turn that it gave. */
interface OpenCall {
  id: string;
  tool: Tool;
  turn: Entry | undefined;
  hasResult?: boolean;
  /** The error turns that its output has given. A poll can repeat earlier output. */
  errors?: string[];
}

const TYPE_BY_ROLE: Partial<Record<Role, string>> = {
  prompt: 'user',
  paste: 'user',
  reply: 'assistant',
  look: 'command',
  refused: 'command',
};

/** One prompt, and all that the agent did until the next. It pairs calls with their results and gives the turns. */
export class Exchange {
  readonly turns: Entry[] = [];
  private readonly calls = new Map<string | undefined, OpenCall>();
  private readonly processes = new Map<string, OpenCall>();
  private readonly edits = new Set<{ paths: string[] }>();
  private readonly commits: MadeCommit[] = [];
  private readonly recalls = new Map<string, Recall>();

  addPrompt({ id, text, approvedPlan }: Prompt, moment: Moment): void {
    const words = typedWords(text);
    const turn = this.addTurn(approvedPlan ? 'plan' : promptRole(words), id, words, moment);
    if (turn && approvedPlan) turn.approvedPlan = shortHash(approvedPlan.trim());
  }

  addStatement({ type, id, text }: Statement, moment: Moment): void {
    if (type === 'finding' && isRecallOutcome(text)) return;
    // Agents log a plan, a report or a summary in more than one place.
    if (type === 'reply' || !this.turns.some((turn) => turn.role === type && turn.content === text.trim())) {
      this.addTurn(type, id, text, moment);
    }
  }

  addCall({ id, call, tool }: ToolCall, moment: Moment): void {
    let turn: Entry | undefined;
    this.calls.delete(call);
    if (tool.kind === 'shell') {
      if (isRecallCommand(tool.command)) return;
      const role = onlyLooks(tool.command) ? 'look' : 'command';
      if (!isRememberCommand(tool.command)) turn = this.addTurn(role, id, tool.command, moment);
      if (turn && tool.directory) turn.ranIn = tool.directory;
    } else if (tool.kind === 'plan') turn = this.addTurn('plan', id, tool.text, moment);
    else if (tool.kind === 'edit') this.edits.add(tool);
    this.calls.set(call, tool.kind === 'poll' ? this.findProcess(id, tool.process) : { id, tool, turn });
  }

  /** A call of a subagent that writes to the session's own log. Only its edits and its failures count. */
  addDelegatedCall(call: ToolCall, moment: Moment): void {
    // A recall worker's start is no call, so this leaves its steps out.
    const hasSubagent = [...this.calls.values()].some(({ tool }) => tool.kind === 'subagent');
    if (!hasSubagent || (call.tool.kind !== 'shell' && call.tool.kind !== 'edit')) return;
    const { length } = this.turns;
    this.addCall(call, moment);
    this.turns.length = length;
  }

  addResult(result: ToolResult, moment: Moment): void {
    const open = this.calls.get(result.call);
    if (!open) return;
    const { tool } = open;
    const { text, outcome } = result;
    if (text.includes(HOLD_OPENING) && tool.kind === 'shell') this.withdraw(open);
    else if (outcome === 'refused') this.refuse(open);
    else if (tool.kind === 'shell') this.addOutput(open, tool, result, moment);
    else if (tool.kind === 'edit' && outcome) this.edits.delete(tool);
    else if (tool.kind === 'subagent' && !outcome) {
      this.addStatement({ type: 'finding', id: resultId(open.id), text }, moment);
    } else if (tool.kind === 'question' && !outcome) {
      this.addTurn('answer', resultId(open.id), describeAnswer(tool.questions, result), moment);
    }
    open.hasResult = true;
  }

  /** The person's words with a refusal end the exchange. The calls that were waiting behind the refused one never run. */
  refuseWaitingCalls(): void {
    const calls = [...this.calls.values()];
    for (const open of calls.slice(calls.findLastIndex(({ hasResult }) => hasResult) + 1)) this.refuse(open);
  }

  addCommit({ hash, subject }: MadeCommit): void {
    this.commits.push({ hash, subject });
  }

  /** Notes the reports and rules in a part of the log. Agents log each in more than one place. */
  addRecalls(logged: unknown, time: number | undefined): void {
    for (const recall of findRecalls(logged)) this.recalls.set(JSON.stringify(recall), { ...recall, time });
  }

  /** The turns as they stand. The first one holds what is true of the whole exchange. */
  entries(): Entry[] {
    const closing = this.turns.findLast(({ role }) => role === 'reply');
    const isNarration = (turn: Entry): boolean =>
      turn.role === 'reply' && turn !== closing && turn.content.length <= ROLE_LENGTHS.longestNarration;
    const entries = this.turns.map((turn): Entry => (isNarration(turn) ? { ...turn, role: 'narration' } : turn));
    if (!entries[0]) return [];
    const files = [...new Set([...this.edits].flatMap(({ paths }) => paths))];
    entries[0] = { files, madeCommits: this.commits, ...entries[0], continuesExchange: false };
    if (this.recalls.size) entries[0].recalls = [...this.recalls.values()];
    return entries;
  }

  /** The exchange that follows. It takes over the rules that were given before the first prompt. */
  next(): Exchange {
    const next = new Exchange();
    if (!this.turns.length) for (const [key, recall] of this.recalls) next.recalls.set(key, recall);
    return next;
  }

  // A command that an earlier exchange left running is not known here, but its failure still counts.
  private findProcess(id: string, process: string): OpenCall {
    const open = this.processes.get(process) ?? { id, tool: { kind: 'shell', command: '' }, turn: undefined };
    this.processes.set(process, open);
    return open;
  }

  // A command that a hook held to show its rules did not run, and nobody refused it.
  private withdraw({ turn }: OpenCall): void {
    if (turn && this.turns.includes(turn)) this.turns.splice(this.turns.indexOf(turn), 1);
  }

  // A command that has printed something did run, and only the wait for more was stopped.
  private refuse({ tool, turn, hasResult }: OpenCall): void {
    if (tool.kind === 'edit') this.edits.delete(tool);
    else if (turn && tool.kind === 'plan') turn.refusedPlan = shortHash(turn.content);
    else if (turn && !hasResult) turn.role = 'refused';
  }

  private addOutput(open: OpenCall, shell: Tool & { kind: 'shell' }, result: ToolResult, moment: Moment): void {
    const { command } = shell;
    const { exitCode, process } = result;
    const text = withoutHookText(result.text);
    const hasFailed = exitCode === undefined ? result.outcome === 'failed' : exitCode !== 0;
    if (process) this.processes.set(process, open);
    if (open.turn && exitCode !== undefined) open.turn.exitCode = exitCode;
    for (const commit of commitsMadeBy(command, text, hasFailed || process !== undefined)) {
      const directory = placeOfCommit(command, open.turn?.directory, shell.directory);
      this.commits.push(commit.hash && directory ? { ...commit, directory } : commit);
    }
    const { errors = [] } = open;
    const failures = extractFailures({ text, hasFailed, onlyLooks: open.turn?.role === 'look' }, errors);
    for (const failure of failures.slice(0, MOST_FAILURES - errors.length)) {
      if (this.addTurn('error', resultId(open.id, errors.length), failure, moment)) errors.push(failure);
    }
    open.errors = errors;
  }

  private addTurn(role: Role, id: string, text: string, moment: Moment): Entry | undefined {
    const content = withoutReport(withoutHookText(text)).trim();
    if (!content) return undefined;
    const kind = role === 'summary' ? 'digest' : 'turn';
    const turn: Entry = {
      id,
      kind,
      type: TYPE_BY_ROLE[role] ?? role,
      role,
      scope: 'session',
      content,
      continuesExchange: true,
      ...moment,
    };
    this.turns.push(turn);
    return turn;
  }
}

/** The entries of a session, by exchange. */
export function splitExchanges(entries: Entry[]): Entry[][] {
  const exchanges: Entry[][] = [];
  for (const entry of entries) {
    if (!entry.continuesExchange || !exchanges.at(-1)?.push(entry)) exchanges.push([entry]);
  }
  return exchanges;
}

// An id is its source's name, a hyphen and a hash.
const resultId = (callId: string, earlier = 0): string =>
  callId.replace(/[^-]*$/, shortHash(callId, `result${earlier || ''}`));

/** Whether an error turn came from a call's output. */
export const isResultOf = (id: string, callId: string): boolean =>
  Array.from({ length: MOST_FAILURES }, (_, earlier) => resultId(callId, earlier)).includes(id);

/** The text of an `answer` turn: each question with what the person chose, or nothing if they chose nothing. */
function describeAnswer(questions: Question[], { text, choices }: ToolResult): string {
  if (choices) return choices.flatMap(([id, chosen]) => describeChoice(questions, id, chosen)).join('\n\n');
  const asked = questions.map((question) => question.text).join('\n');
  const isRepeated = text.includes(asked.split('\n', 1)[0] ?? '');
  return isRepeated || !text.trim() ? text : `${asked}\n${text}`;
}

function describeChoice(questions: Question[], id: unknown, chosen: readonly unknown[]): string[] {
  const lines = chosen.flatMap((choice) => asString(choice) ?? []);
  const question = questions.length === 1 ? questions[0] : questions.find((each) => each.id === id);
  return lines.length ? [[question?.text ?? String(id), ...lines].join('\n')] : [];
}
