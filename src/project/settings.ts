import type { SourceName } from '../contract/memory.ts';
import type { Move } from '../moves/moves.ts';

export interface Settings {
  /** Sources that are turned off. */
  off: SourceName[];
  /** More folders or files of notes, absolute. A `confined` one may not lead out of the repository. */
  paths: { path: string; confined: boolean }[];
  /** Folders and files that `docs` reads as well, and those that it leaves out, by their paths from the top. */
  includeDocs: string[];
  excludeDocs: string[];
  /** Lower case. */
  excludeTypes: string[];
  formerPaths: Move[];
  /** Absolute folders. */
  excludeProjects: string[];
  /** Ids or their starts, in lower case. */
  excludeSessions: string[];
  personal: boolean;
  redact: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  off: [],
  paths: [],
  includeDocs: [],
  excludeDocs: [],
  excludeTypes: [],
  formerPaths: [],
  excludeProjects: [],
  excludeSessions: [],
  personal: false,
  redact: true,
};
