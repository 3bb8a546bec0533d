// A stray is a session whose working directory is gone. This tells cheaply whether the last survey of them still holds.

import { join } from 'node:path';
import type { SourceName } from '../contract/memory.ts';
import type { Environment } from '../project/environment.ts';
import { quietList, quietStat } from '../project/paths.ts';
import { findProgram, type Project } from '../project/project.ts';
import type { Settings } from '../project/settings.ts';
import { stampOf } from '../readers/stamps.ts';
import type { Stray, Strays } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import { FolderMap, isLeftover } from './folder-map.ts';
import { isUnder } from './moves.ts';

/** What one run of the sources saw of strays, in just enough detail to tell whether they have changed. */
export class StrayTally {
  readonly folders = new FolderMap();
  /** The sources that met a stray. */
  readonly sources = new Set<SourceName>();
  /** The working directories that were met and still exist. */
  readonly living = new Set<string>();
  /** The sessions that were taken. */
  readonly taken: Stray[] = [];
  /** How often each stamp was met, or each directory that came without one. */
  private readonly marks = new Map<string, number>();
  private readonly answers = new Map<string, boolean>();
  private readonly accountedFor: string[];
  private readonly home: string;
  private readonly collect: Strays['collect'];

  constructor(project: Project, settings: Settings, environment: Environment, collect?: (stray: Stray) => void) {
    this.accountedFor = [
      ...project.roots,
      ...settings.formerPaths.map(({ from }) => from),
      ...settings.excludeProjects,
    ];
    this.home = environment.home;
    this.collect = collect;
  }

  /** The part of a scan through which a source tells of strays. */
  forSource(source: SourceName): Strays {
    const isStray = (directory: string): boolean => this.isStray(directory);
    const note = (directory: string, stamp?: string): void => {
      if (!isStray(directory)) return;
      this.sources.add(source);
      this.marks.set(stamp ?? directory, (this.marks.get(stamp ?? directory) ?? 0) + 1);
    };
    return {
      folders: this.folders,
      isStray,
      note,
      noteTaken: (session) => void this.taken.push(session),
      collect: this.collect,
    };
  }

  stamp(): string {
    return shortHash([...this.sources, ...this.marks].join('\0'));
  }

  private isStray(directory: string): boolean {
    let answer = this.answers.get(directory);
    if (answer === undefined) {
      const folder = this.folders.find(directory);
      if (folder?.isGone === false) this.living.add(directory);
      answer =
        !!folder &&
        !this.accountedFor.some((root) => isUnder(root, folder.real) || isUnder(root, directory)) &&
        (folder.isGone || isLeftover(directory, this.home));
      this.answers.set(directory, answer);
    }
    return answer;
  }
}

const GIT_FILES = [
  ...['config', 'HEAD', 'logs/HEAD', 'FETCH_HEAD', 'packed-refs', 'refs/heads', 'refs/remotes', 'reftable', 'shallow'],
  ...['opencode', 'kilo', 'mimocode-project-id'],
];

/** A value that changes with what stands at any of these paths. */
export const stampOfPaths = (paths: string[]): string =>
  shortHash(
    ...paths.map((path) => {
      const stats = quietStat(path);
      return stats ? stampOf(stats) : '';
    }),
  );

/** A value that changes when a repository gains or loses a commit or a remote. It starts no process. */
export function repositoryStamp(project: Project, environment: Environment): string {
  if (!project.repository) return '';
  const { commonDir } = project.repository;
  const objects = join(commonDir, 'objects');
  const paths = [
    ...GIT_FILES.map((name) => join(commonDir, name)),
    ...quietList(objects).map((name) => join(objects, name)),
  ];
  return shortHash(project.mainRoot, findProgram('git', environment, project) ?? '', stampOfPaths(paths));
}
