import type { Variables } from './environment.ts';

/** Whose memory a call reads, and where it looks for it. */
export interface RecallOptions {
  /** A folder of the project. Default: the working directory. */
  project?: string | undefined;
  /** Read every project's memory. */
  allProjects?: boolean | undefined;
  /** The variables that locate the home, the stores and the cache. Default: `process.env`. */
  env?: Variables | undefined;
  /** Stop indexing after this many milliseconds, and answer from what is ready with `partial` coverage. Default: never. */
  maxIndexingMs?: number | undefined;
  /** Called while files are indexed. `total` is 0 while another call does the indexing. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** The `maxIndexingMs` of a command or an MCP tool. Agents give up on one after a minute or more. */
export const COMMAND_INDEXING_MS = 45_000;
