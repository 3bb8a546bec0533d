// Keeps out of the index what another repository keeps to itself.
import { dirname, isAbsolute } from 'node:path';
import type { SourceName, Warning } from '../contract/memory.ts';
import { type Corpus, type FoundUnit, HIDDEN } from '../index/corpus.ts';
import type { Provenance } from '../index/row.ts';
import { existingPart, realPath } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import { findRepository, mainRootOf } from '../project/repository.ts';
import { loadRepositorySettings } from '../project/settings.ts';
import type { Unit } from '../sources/source.ts';
import { isFiledUnder, mayStandFor } from './exclusions.ts';

/** The sources that other projects turn off in their own settings. */
export class TurnedOff {
  /** By the top of a worktree, for those that turn off any. */
  readonly byRoot = new Map<string, SourceName[]>();
  /** What was ignored in those settings. It may have been meant to turn a source off. */
  private readonly warnings: Warning[] = [];
  private readonly byDirectory = new Map<string, SourceName[]>();
  private readonly home: string;

  constructor(home: string) {
    this.home = realPath(home);
  }

  /** Outside git, the project may be any folder above the directory. */
  async at(directory: string): Promise<SourceName[]> {
    const known = this.byDirectory.get(directory);
    if (known) return known;
    const real = realPath(directory);
    const repository = findRepository(real);
    const top = repository?.root ?? real;
    const outer = repository ? mainRootOf(repository) : existingPart(dirname(real));
    const own = top === directory ? await this.readOwn(top) : await this.at(top);
    if (top === directory && own.length > 0) this.byRoot.set(top, own);
    const inherits = top === directory && outer !== top && outer !== this.home;
    const off = [...own, ...(inherits ? await this.at(outer) : [])];
    this.byDirectory.set(directory, off);
    return off;
  }

  /** The units whose repository has not turned their source off. */
  async filterUnits(units: FoundUnit[]): Promise<FoundUnit[]> {
    const placed: (SourceName[] | undefined)[] = [];
    for (const { unit } of units) {
      placed.push(unit.directory && isAbsolute(unit.directory) ? await this.at(unit.directory) : undefined);
    }
    return units.filter(({ source, unit }, at) => !(placed[at] ?? this.byName(unit)).includes(source));
  }

  /** Hides the turns that another project's session made inside a repository that turns their source off. */
  async hideRows(corpus: Corpus, project: Project): Promise<void> {
    const off = new Map<Provenance, SourceName[]>();
    for (const provenance of corpus.provenances) {
      const { directory, session } = provenance;
      if (directory && isAbsolute(directory)) off.set(provenance, await this.at(project.today(directory, session)));
    }
    for (const row of corpus.rowsFrom((provenance) => !!off.get(provenance)?.length)) {
      if (off.get(corpus.provenance(row))?.includes(corpus.unit(row).source)) corpus.setVisibility(row, HIDDEN);
    }
  }

  /** The project's own settings have given their warnings already. */
  listWarningsOutside({ root }: Project): Warning[] {
    return this.warnings.filter(({ path = '' }) => dirname(dirname(path)) !== root);
  }

  private async readOwn(root: string): Promise<SourceName[]> {
    const { settings, warnings } = await loadRepositorySettings(root);
    this.warnings.push(...warnings.filter(({ code }) => code === 'setting_ignored'));
    return settings.off;
  }

  /** For a unit that has no working directory, or only a name in its place. It goes by the projects seen so far. */
  private byName({ directory, path }: Unit): SourceName[] {
    const isOf = (root: string): boolean => (directory ? mayStandFor(directory, root) : isFiledUnder(path, root));
    return [...this.byRoot].flatMap(([root, off]) => (isOf(root) ? off : []));
  }
}
