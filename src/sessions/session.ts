import { posix } from 'node:path';
import type { Batch, Entry } from '../sources/source.ts';
import { Branches, type BranchState } from './branches.ts';
import { isRecallOutcome } from './earlier-recalls.ts';
import type { Prompt, SessionEvent, Step, ToolCall } from './events.ts';
import { Exchange, type Moment } from './exchange.ts';

/** Which session is read. */
export interface SessionFacts {
  id: string;
  /** The time of steps that have none. */
  created?: number | undefined;
  /** Without one, the session's first working directory is taken to be the top of the repository. */
  anchor?: Anchor | undefined;
}

/** What a read that starts at a later exchange needs to know of the earlier ones. It holds no stored text. */
export interface SessionState {
  branches: BranchState;
  titleRank: number;
  anchor: Anchor | undefined;
}

/** An agent that works on without a prompt gets a new exchange after this many turns, to bound the work on one. */
const MOST_TURNS = 1000;

/** Turns the steps of one session, from any agent, into entries. */
export class Session {
  private readonly facts: SessionFacts;
  private readonly branches: Branches;
  private anchor: Anchor | undefined;
  private exchange = new Exchange();
  private closed: Entry[] = [];
  private title: string | undefined;
  private titleRank: number;
  private compactedAt: number | undefined;
  private isHeadless: boolean | undefined;
  private endsInRecall = false;

  constructor(facts: SessionFacts, earlier?: SessionState) {
    this.facts = facts;
    this.branches = new Branches(earlier?.branches);
    this.anchor = earlier?.anchor ?? facts.anchor;
    this.titleRank = earlier?.titleRank ?? 0;
  }

  /**
   * Takes the next step. If that closes an exchange, it gives the state from which a later read can start at this step,
   * or `null` if the step also adds a turn to the exchange that it closes.
   */
  add(step: Step, place: { position: number; line?: number }): SessionState | null | undefined {
    const { events, time = this.facts.created, session = this.facts.id, directory } = step;
    if (step.isDelegated) return void this.addDelegated(events, { session, time, directory, ...place });
    const opening = events.findIndex((event) => this.opensExchange(event));
    const before = opening < 0 ? undefined : this.state();
    if (directory) this.anchor ??= { directory, fromRoot: '' };
    this.isHeadless ??= step.isHeadless;
    this.branches.add(step, place.position);
    // Agents log a detached checkout as the branch `HEAD`.
    const branch = step.branch === 'HEAD' ? undefined : step.branch;
    const moment = { session, time, directory, branch, ...place };
    for (const event of events) this.addEvent(event, moment);
    return events.slice(0, Math.max(opening, 0)).every(({ type }) => type === 'result') ? before : null;
  }

  /** Takes a record that is no part of the conversation. Some agents log in these what a hook said. */
  addAside(record: unknown, time: number | undefined): void {
    this.exchange.addRecalls(record, time);
  }

  /** The entries of the exchanges that have closed since the last call, and what is known of the whole session. */
  takeClosed(): Batch {
    const { closed: entries, title, compactedAt, isHeadless, endsInRecall } = this;
    this.closed = [];
    return { entries, title, compactedAt, isHeadless, endsInRecall, withdrawn: this.branches.withdrawn() };
  }

  /** The same with the last exchange too, which more steps may still add to. */
  takeAll(): Batch {
    return { ...this.takeClosed(), provisional: this.exchange.entries() };
  }

  private addDelegated(events: SessionEvent[], moment: Moment): void {
    for (const event of events) {
      if (event.type === 'call') this.exchange.addDelegatedCall(this.withRepositoryPaths(event, moment), moment);
      else if (event.type === 'result') this.exchange.addResult(event, moment);
    }
  }

  private state(): SessionState {
    return { branches: this.branches.state(), titleRank: this.titleRank, anchor: this.anchor };
  }

  private opensExchange(event: SessionEvent): boolean {
    if (event.type === 'prompt') return !this.repeatsPrompt(event);
    return (event.type === 'reply' || event.type === 'call') && this.exchange.turns.length >= MOST_TURNS;
  }

  // What the person says when refusing several calls at once is logged with each of them.
  private repeatsPrompt({ text, isRefusal }: Prompt): boolean {
    return isRefusal === true && this.exchange.turns.length === 1 && this.exchange.turns[0]?.content === text.trim();
  }

  private addEvent(event: SessionEvent, moment: Moment): void {
    const opens = this.opensExchange(event);
    if (opens) {
      if (event.type === 'prompt' && event.isRefusal) this.exchange.refuseWaitingCalls();
      for (const entry of this.exchange.entries()) this.closed.push(entry);
      this.exchange = this.exchange.next();
    }
    if ('text' in event && event.type !== 'summary') this.exchange.addRecalls(event.text, moment.time);
    if (event.type === 'compaction' || event.type === 'summary') this.compactedAt = moment.position;
    if (event.type === 'reply' && event.text) this.endsInRecall = isRecallOutcome(event.text);
    if (event.type === 'prompt') {
      if (opens) this.exchange.addPrompt(event, moment);
    } else if (event.type === 'call') this.exchange.addCall(this.withRepositoryPaths(event, moment), moment);
    else if (event.type === 'result') this.exchange.addResult(event, moment);
    else if (event.type === 'commit') this.exchange.addCommit(event);
    else if (event.type === 'title') {
      if (event.rank >= this.titleRank) [this.title, this.titleRank] = [event.text, event.rank];
    } else if ('text' in event) this.exchange.addStatement(event, moment);
  }

  private withRepositoryPaths(call: ToolCall, { directory }: Moment): ToolCall {
    if (call.tool.kind !== 'edit') return call;
    const { anchor = { directory: '/', fromRoot: '' } } = this;
    const paths = call.tool.paths.flatMap((path) => pathInRepository(path, directory, anchor) ?? []);
    return { ...call, tool: { kind: 'edit', paths } };
  }
}

/** All the entries of a session that is read whole, such as one in a database. */
export function readSession(facts: SessionFacts, steps: Iterable<Step & { line?: number }>): Batch {
  const session = new Session(facts);
  let position = 0;
  for (const step of steps) session.add(step, { position: ++position, ...(step.line ? { line: step.line } : {}) });
  const { entries, provisional = [], ...marks } = session.takeAll();
  return { ...marks, entries: [...entries, ...provisional] };
}

/** Ties a session's own spelling of paths to the repository: its working directory, and the way there from the top. */
export interface Anchor {
  directory: string;
  /** Empty at the top of the repository. */
  fromRoot: string;
}

// Where agents and people keep worktrees inside a repository. Once one is removed, only its name shows what it was.
export const INNER_WORKTREE = /^(?:\.[\w-]+\/worktrees|\.worktrees)\/[^/]+\//;
const ABSOLUTE = /^(?:\/|[A-Za-z]:\/)/;

const withSlashes = (path: string): string => path.replaceAll('\\', '/');

/** An edited file's path from the top of the repository, or nothing if it lies outside. */
export function pathInRepository(
  file: string,
  workingDirectory: string | undefined,
  anchor: Anchor,
): string | undefined {
  const written = withSlashes(file);
  const whole = ABSOLUTE.test(written)
    ? written
    : posix.join(withSlashes(workingDirectory ?? anchor.directory), written);
  const path = posix.join(anchor.fromRoot, posix.relative(`/${withSlashes(anchor.directory)}`, `/${whole}`));
  return /^(?:\.\.?|\.git)(?:\/|$)/.test(path) ? undefined : path.replace(INNER_WORKTREE, '');
}
