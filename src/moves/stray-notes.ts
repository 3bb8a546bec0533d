import type { SourceName } from '../contract/memory.ts';
import type { Context } from '../memory/discover.ts';
import type { Stray, Strays } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import { FolderMap, isLeftover } from './folder-map.ts';
import { isUnder } from './moves.ts';

/** What one run of the sources saw of strays, in just enough detail to tell whether they have changed. */
export class StrayNotes {
  readonly folders = new FolderMap();
  /** The sources that met a stray. */
  readonly sources = new Set<SourceName>();
  /** The working directories that were met and still exist. */
  readonly living = new Set<string>();
  /** How often each stamp was met, or each directory that came without one. */
  private readonly marks = new Map<string, number>();
  private readonly answers = new Map<string, boolean>();
  private readonly accountedFor: string[];
  private readonly home: string;
  private readonly collect: Strays['collect'];

  constructor({ project, settings, environment }: Context, collect?: (stray: Stray) => void) {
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
    return { folders: this.folders, isStray, note, collect: this.collect };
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
