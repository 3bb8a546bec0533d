import type { Entry, MadeCommit } from '../readers/source.ts';
import { shortHash } from '../text/hash.ts';
import { ROLE_LENGTHS, type Role } from '../tuning/weights.ts';
import { commitsMadeBy, placeOfCommit } from './commits.ts';
import { isRecallCommand, isRecallOutcome, withoutReminder, withoutReport } from './earlier-recalls.ts';
import type { Prompt, Statement, Tool, ToolCall, ToolResult } from './events.ts';
import { extractFailure } from './failure.ts';
import { onlyLooks } from './looking.ts';

/** Where and when something happened in a session. */
export type Moment = Pick<Entry, 'session' | 'time' | 'line' | 'position' | 'directory'>;

/** A call whose result may still come, with the turn that it gave. */
interface OpenCall {
  id: string;
  tool: Tool;
  turn: Entry | undefined;
  hasError?: boolean;
}

const TYPE_BY_ROLE: Partial<Record<Role, string>> = {
  prompt: 'user',
  paste: 'user',
  reply: 'assistant',
  look: 'command',
};

/** One prompt, and all that the agent did until the next. It pairs calls with their results and gives the turns. */
export class Exchange {
  readonly turns: Entry[] = [];
  private readonly calls = new Map<string | undefined, OpenCall>();
  private readonly processes = new Map<string, OpenCall>();
  private readonly edits = new Set<{ paths: string[] }>();
  private readonly commits: MadeCommit[] = [];

  addPrompt({ id, text, approvedPlan }: Prompt, moment: Moment): void {
    const role = approvedPlan ? 'plan' : text.length > ROLE_LENGTHS.longestPrompt ? 'paste' : 'prompt';
    const turn = this.addTurn(role, id, text, moment);
    if (turn && approvedPlan) turn.approvedPlan = shortHash(approvedPlan.trim());
  }

  addStatement({ type, id, text }: Statement, moment: Moment): void {
    if (type === 'finding' && isRecallOutcome(text)) return;
    // Hosts log a plan, a report or a summary in more than one place.
    if (type === 'reply' || !this.turns.some((turn) => turn.role === type && turn.content === text.trim())) {
      this.addTurn(type, id, text, moment);
    }
  }

  addCall({ id, call, tool }: ToolCall, moment: Moment): void {
    let turn: Entry | undefined;
    this.calls.delete(call);
    if (tool.kind === 'shell') {
      if (isRecallCommand(tool.command)) return;
      turn = this.addTurn(onlyLooks(tool.command) ? 'look' : 'command', id, tool.command, moment);
    } else if (tool.kind === 'plan') turn = this.addTurn('plan', id, tool.text, moment);
    else if (tool.kind === 'edit') this.edits.add(tool);
    const open = tool.kind === 'poll' ? this.processes.get(tool.process) : { id, tool, turn };
    if (open) this.calls.set(call, open);
  }

  addResult(result: ToolResult, moment: Moment): void {
    const open = this.calls.get(result.call);
    if (!open) return;
    const { tool, turn } = open;
    const { text, outcome } = result;
    if (tool.kind === 'shell' && outcome !== 'refused') this.addOutput(open, tool.command, result, moment);
    else if (tool.kind === 'edit' && outcome) this.edits.delete(tool);
    else if (tool.kind === 'plan' && turn && outcome === 'refused') turn.refusedPlan = shortHash(turn.content);
    else if (tool.kind === 'subagent' && !outcome) {
      this.addStatement({ type: 'finding', id: resultId(open.id), text }, moment);
    } else if (tool.kind === 'question' && !outcome && text.trim()) {
      const isRepeated = !tool.text || text.includes(tool.text.split('\n', 1)[0] as string);
      this.addTurn('answer', resultId(open.id), isRepeated ? text : `${tool.text}\n${text}`, moment);
    }
  }

  addCommit({ hash, subject }: MadeCommit): void {
    this.commits.push({ hash, subject });
  }

  /** The turns as they stand. The first one holds what is true of the whole exchange. */
  entries(): Entry[] {
    const closing = this.turns.findLast(({ role }) => role === 'reply');
    const isNarration = (turn: Entry): boolean =>
      turn.role === 'reply' && turn !== closing && turn.content.length <= ROLE_LENGTHS.longestNarration;
    const [first, ...others] = this.turns.map(
      (turn): Entry => (isNarration(turn) ? { ...turn, role: 'narration' } : turn),
    );
    if (!first) return [];
    const files = [...new Set([...this.edits].flatMap(({ paths }) => paths))];
    return [{ ...first, continuesExchange: false, files, madeCommits: this.commits }, ...others];
  }

  private addOutput(open: OpenCall, command: string, result: ToolResult, moment: Moment): void {
    const { text, exitCode, process } = result;
    const hasFailed = exitCode === undefined ? result.outcome === 'failed' : exitCode !== 0;
    if (process) this.processes.set(process, open);
    if (open.turn && exitCode !== undefined) open.turn.exitCode = exitCode;
    for (const commit of commitsMadeBy(command, text, hasFailed || process !== undefined)) {
      const directory = placeOfCommit(
        command,
        open.turn?.directory,
        open.tool.kind === 'shell' ? open.tool.directory : undefined,
      );
      this.commits.push(commit.hash && directory ? { ...commit, directory } : commit);
    }
    const failure = !open.hasError && extractFailure({ text, hasFailed, onlyLooks: open.turn?.role === 'look' });
    if (failure) open.hasError = this.addTurn('error', resultId(open.id), failure, moment) !== undefined;
  }

  private addTurn(role: Role, id: string, text: string, moment: Moment): Entry | undefined {
    const content = withoutReport(withoutReminder(text)).trim();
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

// An id is its source's name, a hyphen and a hash.
const resultId = (callId: string): string => callId.replace(/[^-]*$/, shortHash(callId, 'result'));
