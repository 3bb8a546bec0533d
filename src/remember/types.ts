import type { Memory, Warning } from '../contract/memory.ts';

/** One note to save. */
export interface RememberInput {
  text: string;
  /** One line. Default: the opening words. */
  title?: string;
  /** `fact` (the default), `decision`, `constraint`, `preference`, `procedure` or `lesson`. */
  type?: string;
  tags?: string[];
  /** A whole number from 1 to 5, as is `confidence`. */
  importance?: number;
  confidence?: number;
  /** The files and folders that it is about, from the top of the repository. */
  paths?: string[];
  /** The ids of the memories that it replaces. */
  supersedes?: string[];
  /** Saves it for every project, in the user's own folder. */
  global?: boolean;
  /** Saves it even if it looks like a credential. */
  force?: boolean;
}

export interface Remembered {
  memory: Memory;
  /** The text was there already, as `memory`, and nothing was written. */
  duplicate: boolean;
  /** Present only if there are any. */
  warnings?: Warning[];
}
