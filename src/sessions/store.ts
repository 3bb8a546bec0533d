import { dirname, isAbsolute } from 'node:path';
import { addToGroup } from '../contract/groups.ts';
import { isExcludedSession } from '../exclusions/exclusions.ts';
import { startOf } from '../moves/moves.ts';
import { quietStat, realPath, relativePath } from '../project/paths.ts';
import { rootAround } from '../project/project.ts';
import { isOtherProject, ownRemotes } from '../project/remotes.ts';
import { findRepository } from '../project/repository.ts';
import { jsonlUnit } from '../readers/jsonl/read.ts';
import type { RepositorySigns, Scan, Unit } from '../sources/source.ts';
import { plural } from '../text/display.ts';
import { type Adapter, sessionLog } from './log.ts';
import { keepWorkIn } from './parent-folder.ts';
import type { SessionFacts } from './session.ts';
import { withSubagents } from './subagents.ts';

/** What an adapter knows of a session before reading it. */
export interface FoundSession
  extends Pick<Unit, 'key' | 'path' | 'stamp' | 'title' | 'created' | 'hasOnlyPrompts' | 'isFromRepository'>,
    RepositorySigns {
  id: string;
  /** Its working directory, if it names one. */
  directory?: string | undefined;
  isSubagent?: boolean | undefined;
  /** The session that started this subagent, and takes in its work. Without one, a subagent is not read. */
  parent?: string | undefined;
  /** It cannot be read far enough to tell whose it is. It is then read in every project, so that its error shows. */
  isUnreadable?: boolean | undefined;
  /** Anything but the log's own bytes that decides what it gives. When that changes, the log is read from its start. */
  variant?: string | undefined;
}

/** Why a session, or a whole folder of them, is not read. */
type Omission =
  | 'subagent'
  | 'otherProject'
  | 'otherFolder'
  | 'otherTime'
  | 'unplaced'
  | 'reverted'
  | 'copy'
  | 'elsewhere'
  | 'turnedOff'
  | 'excluded'
  | 'above';

const OMISSIONS: Record<Omission, (count: number) => string> = {
  subagent: (count) => `${count} of subagents`,
  otherProject: (count) => `${count} of other projects`,
  otherTime: (count) => `${count} from when another project had the folder`,
  otherFolder: (count) => `${plural(count, 'folder')} of other projects`,
  above: (count) => `${count} begun in the parent folder, apart from their work here`,
  unplaced: (count) => `${count} with no working directory (--all-projects reads those)`,
  excluded: (count) => `${count} listed under exclude_sessions`,
  reverted: (count) => `${count} replaced by a revert`,
  copy: (count) => `${count} also kept in a fuller store`,
  turnedOff: (count) => `${count} of agents that are turned off`,
  elsewhere: (count) => `${count} that another source reads`,
};

export type Wanted = (directory: string) => boolean;

/** A call can wait this long for the person's permission. A session with no later sign of life was left by a crash. */
export const LONGEST_WAIT_MS = 30 * 60_000;

/** One folder or database of sessions. It decides which of them are asked for, and counts the others for `doctor`. */
export class SessionStore {
  readonly scan: Scan;
  readonly path: string;
  private readonly noun: string;
  private readonly answers = new Map<string, boolean>();
  private readonly areAbove = new Map<string, boolean>();
  private readonly omitted = new Map<string, number>();
  private readonly parents = new Map<string, string>();
  private readonly ways = new Map<string, string>();
  /** They are handed over at the end, when all their subagents are known. */
  private readonly sessions: { unit: Unit; above: string | undefined }[] = [];
  private readonly subagents = new Map<string, Unit[]>();
  private remotes: string[] | undefined;
  private taken = 0;

  /** `noun` is the agent's word for one session's log. */
  constructor(scan: Scan, path: string, noun: string) {
    this.scan = scan;
    this.path = path;
    this.noun = noun;
  }

  /** Whether sessions with this working directory are asked for. */
  readonly wants: Wanted = (directory) => {
    const { strays, wants } = this.scan;
    let answer = this.answers.get(directory);
    if (answer === undefined) {
      strays.note(directory);
      answer = strays.collect ? strays.isStray(directory) : wants(directory);
      this.answers.set(directory, answer);
    }
    return answer;
  };

  /**
   * Why a session is not read, or nothing if it may be. Ask this, and not `wants`, before passing over a session or a
   * folder of them, and give its `stamp`: a session whose directory is gone may yet prove to be the project's.
   */
  omissionOf({ id, directory, stamp, isSubagent, parent, isUnreadable }: Partial<FoundSession>): Omission | undefined {
    const { strays, project, allProjects } = this.scan;
    if (isSubagent && !parent) return 'subagent';
    if (!directory) return isUnreadable || allProjects ? undefined : 'unplaced';
    strays.note(directory, stamp);
    if (this.wants(directory) || project.hasMovedInPart(directory)) return undefined;
    // Only sessions are read from the parent folder, and a directory alone may lead to its memory files too.
    if ((id ?? stamp) !== undefined && this.isAbove(directory)) return undefined;
    return isSubagent ? 'subagent' : 'otherProject';
  }

  omit(reason: Omission): void {
    this.omitted.set(reason, (this.omitted.get(reason) ?? 0) + 1);
  }

  /** Offers a session that is kept as a JSONL file. After an append, only its last exchange is read again. */
  addLog<State extends object>(session: FoundSession, adapter: () => Adapter<State> | Promise<Adapter<State>>): void {
    this.offer(session, (facts, details, variant) =>
      jsonlUnit(details, async () => sessionLog(facts, await adapter()), variant),
    );
  }

  /** Offers a session that `read` gives whole, by way of `readSession`. */
  addWhole(session: FoundSession, read: (facts: SessionFacts) => ReturnType<Unit['read']>): void {
    this.offer(session, (facts, details) => ({ ...details, read: () => read(facts) }));
  }

  /** Names the asking sessions, and tells `doctor` what the store held. Call it after the last session. */
  finish(asking: Iterable<string> = []): void {
    // A recall worker is a subagent with an id of its own. The question came from the sessions above it.
    const askers = new Set(asking);
    for (const id of askers) askers.add(this.parents.get(id) ?? id);
    for (const id of askers) this.scan.asking(id);

    this.handOver();
    const { scan, path, noun, taken } = this;
    const left = Object.entries(OMISSIONS).flatMap(([reason, describe]) => {
      const count = this.omitted.get(reason);
      return count ? describe(count) : [];
    });
    const read = taken > 0 ? plural(taken, noun) : `no ${noun}s of this project`;
    const detail = left.length > 0 ? `${read}; left out: ${left.join(', ')}` : read;
    if (taken > 0) scan.looked(path, 'found', detail);
    else scan.looked(path, 'absent', quietStat(path) ? detail : undefined);
  }

  private handOver(): void {
    const { scan, subagents } = this;
    const unread = new Set([...subagents.values()].flat());
    const withWork = (unit: Unit): Unit =>
      withSubagents(
        unit,
        (subagents.get(unit.session ?? '') ?? []).filter((each) => unread.delete(each)).map(withWork),
      );
    // Of a session's files, the last one is live.
    const units = this.sessions
      .splice(0)
      .reverse()
      .map(({ unit, above }) => (above ? keepWorkIn(withWork(unit), above, scan.project.mainRoot) : withWork(unit)));
    for (const unit of units.reverse()) scan.add(unit);
  }

  private isAbove(directory: string): boolean {
    const { project, strays } = this.scan;
    if (!project.repository || strays.collect || this.wants(directory)) return false;
    let answer = this.areAbove.get(directory);
    answer ??= isAbsolute(directory) && realPath(directory) === dirname(project.mainRoot);
    this.areAbove.set(directory, answer);
    return answer;
  }

  private offer(
    session: FoundSession,
    toUnit: (facts: SessionFacts, details: Omit<Unit, 'read'>, variant: string) => Unit,
  ): void {
    const { scan } = this;
    const { id, parent, key, path, title, created, hasOnlyPrompts, remote, commit, projectId } = session;
    if (parent) this.parents.set(id, parent);
    const directory = session.directory && scan.project.today(session.directory, id);
    const above = session.directory && this.isAbove(session.directory) ? session.directory : undefined;
    const omission =
      this.omissionOf(session) ??
      (session.directory && scan.project.wasOthers(session.directory, () => startOf(session))
        ? 'otherTime'
        : undefined) ??
      ((!above && this.hasStayedBehind(session, directory)) || this.ranInFormerClone(session, directory)
        ? 'otherProject'
        : undefined);
    const isExcluded = isExcludedSession(scan.settings, id);
    if (omission) this.omit(omission);
    if (omission && !isExcluded) return;
    const anchor =
      session.directory && directory
        ? { directory: session.directory, fromRoot: this.wayFromRoot(directory) }
        : undefined;
    const variant = (anchor?.fromRoot ?? '') + (session.variant ?? '');
    const unit = toUnit(
      { id, created, anchor },
      {
        key,
        path,
        title,
        created,
        directory: directory || undefined,
        session: id,
        hasOnlyPrompts,
        isFromRepository: session.isFromRepository,
        stamp: session.stamp + variant,
      },
      variant,
    );
    if (isExcluded) {
      if (!omission) this.omit('excluded');
      scan.withhold(unit);
    } else if (session.isSubagent && parent) {
      this.omit('subagent');
      addToGroup(this.subagents, parent, unit);
    } else if (scan.strays.collect) {
      if (directory) scan.strays.collect({ id, directory, remote, commit, projectId, unit });
    } else {
      if (above) this.omit('above');
      else this.taken++;
      this.sessions.push({ unit, above });
      if (session.directory) scan.strays.noteTaken({ id, directory: session.directory, remote, commit, unit });
    }
  }

  // Where only some of a folder's sessions have moved to the project, or all but some.
  private hasStayedBehind({ directory }: FoundSession, today: string | undefined): boolean {
    if (!directory || !today) return false;
    const { project, allProjects } = this.scan;
    const isException = today === directory && project.today(directory) !== directory;
    return (isException && !allProjects) || !this.wants(today);
  }

  // Another repository lay inside the project's folder, and has since been moved or removed.
  private ranInFormerClone({ directory, remote }: FoundSession, today: string | undefined): boolean {
    const { project, allProjects, strays } = this.scan;
    if (!remote || !directory || today !== directory || allProjects || strays.collect) return false;
    if (!strays.folders.find(directory)?.isGone) return false;
    this.remotes ??= project.repository ? ownRemotes(project.repository) : [];
    return isOtherProject(remote, this.remotes);
  }

  private wayFromRoot(directory: string): string {
    let way = this.ways.get(directory);
    if (way === undefined) {
      const real = realPath(directory);
      const root = (this.scan.allProjects ? findRepository(real)?.root : rootAround(this.scan.project, real)) ?? real;
      way = relativePath(root, real);
      this.ways.set(directory, way);
    }
    return way;
  }
}
