import type { Variables } from './environment.ts';

/** Whose memory a call reads, and where it looks for it. */
export interface RecallOptions {
  /** A folder of the project. Default: the working directory. */
  project?: string | undefined;
  /** Read every project's memory. */
  allProjects?: boolean | undefined;
  /** The variables that locate the home, the stores and the cache. Default: `process.env`. */
  env?: Variables | undefined;
  /** Called while files are indexed. `total` is 0 while another call does the indexing. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}
