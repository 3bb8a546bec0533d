import { realPath, relativePath } from '../project/paths.ts';
import { rootAround } from '../project/project.ts';
import { quietStat } from '../project/quiet.ts';
import { findRepository } from '../project/repository.ts';
import { jsonlUnit } from '../readers/jsonl/unit.ts';
import type { Scan, Unit } from '../readers/source.ts';
import { plural } from '../text/plural.ts';
import type { Anchor } from './edited-paths.ts';
import { type Adapter, sessionLog } from './log.ts';
import type { SessionFacts } from './session.ts';
import { type Wanted, wantedBy } from './wanted.ts';

/** What an adapter knows of a session before reading it. */
export interface FoundSession extends Pick<Unit, 'key' | 'path' | 'stamp' | 'title' | 'created'> {
  id: string;
  /** Its working directory, if it names one. */
  directory?: string | undefined;
  /**
   * The repository that its header names: a remote in any spelling (`owner/name` too), and the commit that was checked
   * out. They tell whose the session is once its working directory is gone. A cached remote must hold no password.
   */
  remote?: string | undefined;
  commit?: string | undefined;
  isSubagent?: boolean | undefined;
  /** The session that started this subagent. */
  parent?: string | undefined;
  /** It cannot be read far enough to tell whose it is. It is then read in every project, so that its error shows. */
  isUnreadable?: boolean | undefined;
  /** Anything but the log's own bytes that decides what it gives. When that changes, the log is read from its start. */
  variant?: string | undefined;
}

/** Why a session, or a whole folder of them, is not read. */
export type Omission = 'subagent' | 'otherProject' | 'otherFolder' | 'unplaced' | 'reverted' | 'copy';

const OMISSIONS: Record<Omission, (count: number) => string> = {
  subagent: (count) => `${count} of subagents`,
  otherProject: (count) => `${count} of other projects`,
  otherFolder: (count) => `${plural(count, 'folder')} of other projects`,
  unplaced: (count) => `${count} with no working directory (--all-projects reads those)`,
  reverted: (count) => `${count} replaced by a revert`,
  copy: (count) => `${count} also kept in a fuller store`,
};

/** One folder or database of sessions. It decides which of them are asked for, and counts the others for `doctor`. */
export class SessionStore {
  /** Whether sessions with this working directory are asked for. */
  readonly wants: Wanted;
  readonly scan: Scan;
  readonly path: string;
  private readonly noun: string;
  private readonly omitted = new Map<string, number>();
  private readonly parents = new Map<string, string>();
  private readonly anchors = new Map<string, Anchor>();
  private taken = 0;

  /** `noun` is the host's word for one session's log. */
  constructor(scan: Scan, path: string, noun: string, wants: Wanted = wantedBy(scan)) {
    this.scan = scan;
    this.path = path;
    this.noun = noun;
    this.wants = wants;
  }

  /** Why a session is not read, or nothing if it is. */
  omissionOf({ directory, isSubagent, isUnreadable }: Partial<FoundSession>): Omission | undefined {
    if (isSubagent) return 'subagent';
    if (directory) return this.wants(directory) ? undefined : 'otherProject';
    return isUnreadable || this.scan.allProjects ? undefined : 'unplaced';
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

  private offer(
    session: FoundSession,
    toUnit: (facts: SessionFacts, details: Omit<Unit, 'read'>, variant: string) => Unit,
  ): void {
    const { id, parent, key, path, title, created, directory } = session;
    if (parent) this.parents.set(id, parent);
    const omission = this.omissionOf(session);
    if (omission) {
      this.omit(omission);
      return;
    }
    this.taken++;
    const anchor = directory ? this.anchorAt(directory) : undefined;
    const variant = (anchor?.fromRoot ?? '') + (session.variant ?? '');
    const details = { key, path, title, created, directory, stamp: session.stamp + variant };
    this.scan.add(toUnit({ id, created, anchor }, details, variant));
  }

  private anchorAt(directory: string): Anchor {
    let anchor = this.anchors.get(directory);
    if (!anchor) {
      const real = realPath(directory);
      const root = (this.scan.allProjects ? findRepository(real)?.root : rootAround(this.scan.project, real)) ?? real;
      anchor = { directory, fromRoot: relativePath(root, real) };
      this.anchors.set(directory, anchor);
    }
    return anchor;
  }
}
