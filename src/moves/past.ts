// What the record says of one project's folders, and what a call adds to it.
import { join } from 'node:path';
import type { Environment } from '../project/environment.ts';
import { type Fingerprint, isSameCopy, isSameProject, takeFingerprint } from '../project/fingerprint.ts';
import { birthOf, quietStat, realPath } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import { readFirstReflogLine } from '../project/repository.ts';
import { isLeftover } from './folder-map.ts';
import { isMountPoint, isUnder, type Move, type Tenancy } from './moves.ts';
import { findArrival, type RecordedProject, type Stay, saveInRecord } from './record.ts';

/** A call that has nothing else to record notes this often that the project is still in its folders. */
const SEEN_EVERY_MS = 3_600_000;

export class Past {
  readonly project: Project;
  readonly fingerprint: Fingerprint;
  /** When the project came to its main folder, if another project had that before. */
  since: number | undefined;
  private readonly record: RecordedProject[];
  private readonly own: RecordedProject | undefined;
  private readonly environment: Environment;

  constructor(project: Project, record: RecordedProject[], environment: Environment) {
    this.project = project;
    this.environment = environment;
    this.fingerprint = takeFingerprint(project);
    // Of hundreds of recorded projects, only those that have been in one of this one's folders matter.
    const alike = record.filter((each) => isSameProject(each, this.fingerprint, false));
    const folders = [...project.roots, ...alike.flatMap(({ stays }) => stays.map(({ path }) => path))];
    this.record = record.filter(
      (each) => alike.includes(each) || each.stays.some(({ path }) => folders.some((folder) => isUnder(folder, path))),
    );
    this.own = alike.find((each) => isSameCopy(each, this.fingerprint));
    this.since = findArrival(alike, this.fingerprint);
  }

  /** Whether the project is recorded as it is today, so that `since` holds. */
  isKnown(): boolean {
    return !!this.own && JSON.stringify({ ...this.own, ...this.fingerprint }) === JSON.stringify(this.own);
  }

  /** The copy of this or another project that had the main folder last. */
  findPredecessor(): [RecordedProject, Stay] | undefined {
    const others = this.record.filter((each) => each !== this.own);
    return listStaysAt(this.project.mainRoot, others)[0];
  }

  /** The folders that the project has left. */
  listFormerStays(): Stay[] {
    const stays = this.record.filter((each) => this.isKin(each)).flatMap((each) => each.stays);
    const newest = new Map(stays.toSorted((a, b) => a.seen - b.seen).map((stay) => [stay.path, stay]));
    return [...newest.values()].filter(({ path }) => this.project.locate(path) !== 'inside');
  }

  /** The moves from those folders, and the times at which any folder was this project's, if others have had it too. */
  trace(): { moves: Move[]; tenancies: Tenancy[] } {
    const { mainRoot, roots } = this.project;
    const strangers = this.record.filter((each) => !this.isKin(each));
    const tenancies: Tenancy[] = roots.map((path) => ({ path, since: this.findSince(path, strangers) }));
    const moves = this.listFormerStays().map(({ path, seen, since, isWhole, exceptions }): Move => {
      const next = listStaysAt(path, strangers).findLast(([, stay]) => stay.seen > seen)?.[1];
      const isTaken = !!next || !isLeftover(path, this.environment.home);
      tenancies.push({
        path,
        since,
        until: isTaken ? Math.max(seen, next?.since ?? (next ? 0 : birthOf(path))) : undefined,
      });
      return { from: path, to: mainRoot, isWhole, exceptions, isTaken };
    });
    // Another repository lay inside the project's folder, and has been moved or removed.
    for (const { path, isWhole } of strangers.flatMap(({ isRepository, stays }) => (isRepository ? stays : []))) {
      if (isWhole && !roots.includes(path) && isUnder(mainRoot, path) && !quietStat(path))
        tenancies.push({ path, until: 0 });
    }
    return { moves, tenancies: tenancies.filter(({ since, until }) => (since ?? until) !== undefined) };
  }

  /** Records where the project is, and the moves that logs have shown. Most calls have nothing to write. */
  save(shown: Move[]): void {
    const { project, environment, own } = this;
    const { mainRoot, repository } = project;
    if (isUnder(mainRoot, realPath(environment.home))) return;
    const now = Date.now();
    const stays = new Map([...(own?.stays ?? []), ...this.listFormerStays()].map((stay) => [stay.path, stay]));
    for (const { from: path, to, isWhole, exceptions } of shown) {
      const known = stays.get(path);
      const isNews = known
        ? known.isWhole !== isWhole || `${known.exceptions}` !== `${exceptions}`
        : isWhole || exceptions.length > 0;
      if (to === mainRoot && isNews) stays.set(path, { path, seen: now, since: known?.since, isWhole, exceptions });
    }
    const strangers = this.record.filter((each) => !this.isKin(each));
    for (const path of project.roots.filter((root) => !isMountPoint(root) && quietStat(root))) {
      const last = own?.stays.find((stay) => stay.path === path)?.seen ?? 0;
      const seen = this.isKnown() && now - last < SEEN_EVERY_MS ? last : now;
      stays.set(path, { path, seen, since: this.findSince(path, strangers), isWhole: true, exceptions: [] });
    }
    const reflog = repository && readFirstReflogLine(repository);
    const today: RecordedProject = {
      ...this.fingerprint,
      // A submodule is part of the project around it.
      isRepository: repository?.commonDir === join(mainRoot, '.git'),
      commit: reflog?.split(' ')[1],
      stays: [...stays.values()],
    };
    if (JSON.stringify(today) !== JSON.stringify(own)) saveInRecord(environment, today);
  }

  private isKin(recorded: RecordedProject): boolean {
    const seen = recorded.stays.find(({ path }) => path === recorded.path)?.seen ?? 0;
    return isSameProject(recorded, this.fingerprint, seen <= (this.since ?? -1));
  }

  // A worktree may lie where one of another repository did.
  private findSince(root: string, strangers: RecordedProject[]): number | undefined {
    if (root === this.project.mainRoot) return this.since;
    const earlier = listStaysAt(root, strangers).find(([{ isRepository }]) => isRepository);
    return earlier && Math.max(earlier[1].seen, birthOf(root));
  }
}

/** The stays of these projects in one folder, the last first. */
const listStaysAt = (path: string, projects: RecordedProject[]): [RecordedProject, Stay][] =>
  projects
    .flatMap((each) =>
      each.stays.filter((stay) => stay.path === path).map((stay): [RecordedProject, Stay] => [each, stay]),
    )
    .sort(([, a], [, b]) => b.seen - a.seen);
