import type { FolderMap } from '../project/folder-map.ts';
import type { Unit } from './source.ts';

/** What a session's header says of the repository in which it ran. */
export interface RepositorySigns {
  /** In any spelling, `owner/name` too. Pass it through `plainRemote` before it is cached: it may hold a password. */
  remote?: string | undefined;
  /** The commit that was checked out. */
  commit?: string | undefined;
  /** The id that opencode or one of its forks gave the repository. */
  projectId?: string | undefined;
}

/** A session whose working directory no longer exists. */
export interface Stray extends RepositorySigns {
  id: string;
  directory: string;
  unit: Unit;
}

/** How a source tells of strays. An ordinary scan only notes them. When the notes change, a survey collects them. */
export interface Strays {
  folders: FolderMap;
  /** Whether this working directory is gone, and neither the project nor the settings account for it. */
  isStray(directory: string): boolean;
  /** Notes a working directory that was met, with the stamp of the log or folder that names it. */
  note(directory: string, stamp?: string): void;
  /** Set during a survey, in which strays are wanted and nothing else is. */
  collect?: ((stray: Stray) => void) | undefined;
}
